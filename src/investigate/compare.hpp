#pragma once

#include <string>

#include "engine/workspace.hpp"
#include "model/results.hpp"

namespace culprit::investigate {

struct CompareRequest {
  std::string before;
  std::string after;
  bool from_merge_base = false;  // compare with where `after` parted from `before`
};

// Whether `after` is slower than `before`.
[[nodiscard]] CompareResult run_compare(engine::Workspace& workspace, const CompareRequest& request);

// Each revision against the first, in one table.
[[nodiscard]] RevisionTable run_compare_many(engine::Workspace& workspace,
                                             const std::vector<std::string>& names);

// Compares two revisions, and says what differs on the GPU.
[[nodiscard]] ExplainResult run_explain(engine::Workspace& workspace, const std::string& before,
                                        const std::string& after);

}  // namespace culprit::investigate

#pragma once

#include <string>
#include <vector>

#include "engine/workspace.hpp"

namespace culprit::engine {

struct RunRequest {
  std::vector<std::string> revisions;  // and ranges "A..B", along the main line; none for the branch's head
  std::size_t every = 1;               // of a range, counted back from its last commit
  bool tags = false;                   // only tagged commits; without revisions, every tag
  std::size_t runs = 3;                // of each workload on each revision
};

// Measures revisions into the history.
[[nodiscard]] RunResult run_revisions(Workspace& workspace, const RunRequest& request);

}  // namespace culprit::engine

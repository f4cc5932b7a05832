#pragma once

#include <string>
#include <vector>

#include "engine/workspace.hpp"
#include "investigate/look_back.hpp"
#include "model/jobs.hpp"

namespace culprit::investigate {

struct BisectRequest {
  std::string good;  // empty to look back for one
  std::string bad;   // empty for the config's branch, or else HEAD
  LookBack look_back;
  bool first_parent = false;
  std::vector<std::string> skip;  // revisions, and ranges "A..B"
  std::vector<std::string> paths;
};

// Finds the commits between two ends that changed performance. An unfinished job of the same request resumes.
[[nodiscard]] BisectResult run_bisect(engine::Workspace& workspace, const BisectRequest& request);

// The same request, with its ends as the commits that they name now. Throws for uncommitted files.
[[nodiscard]] BisectRequest with_ends_fixed(engine::Workspace& workspace, BisectRequest request);

// What tells the job from others in the daemon's queue. Throws for ends that cannot be bisected.
[[nodiscard]] std::vector<std::string> question_for_queue(engine::Workspace& workspace,
                                                          const BisectRequest& request,
                                                          const engine::Invocation& invocation);

}  // namespace culprit::investigate

#pragma once

#include <string>
#include <vector>

#include "jobs/workspace.hpp"

namespace culprit::jobs {

struct BisectRequest {
  std::string good;
  std::string bad;
  bool first_parent = false;
  std::vector<std::string> skip;  // revisions, and ranges "A..B"
  std::vector<std::string> paths;
};

// Finds the commits between two ends that changed performance. An unfinished job of the same request resumes.
[[nodiscard]] report::BisectResult run_bisect(Workspace& workspace, const BisectRequest& request);

}  // namespace culprit::jobs

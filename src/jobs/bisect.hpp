#pragma once

#include <string>
#include <vector>

#include "jobs/look_back.hpp"
#include "jobs/workspace.hpp"
#include "report/job_list.hpp"

namespace culprit::jobs {

struct BisectRequest {
  std::string good;  // empty to look back for one
  std::string bad;   // empty for the config's branch, or else HEAD
  LookBack look_back;
  bool first_parent = false;
  std::vector<std::string> skip;  // revisions, and ranges "A..B"
  std::vector<std::string> paths;
};

// Finds the commits between two ends that changed performance. An unfinished job of the same request resumes.
[[nodiscard]] report::BisectResult run_bisect(Workspace& workspace, const BisectRequest& request);

// The same request, with its ends as the commits that they name now. Throws for uncommitted files.
[[nodiscard]] BisectRequest with_ends_fixed(Workspace& workspace, BisectRequest request);

// Leaves the job to the daemon, which does it by running `invocation`.
[[nodiscard]] report::QueuedJob queue_bisect(Workspace& workspace, const BisectRequest& request,
                                             const Invocation& invocation);

}  // namespace culprit::jobs

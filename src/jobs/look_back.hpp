// Finding a good end when the user knows none.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "jobs/job.hpp"

namespace culprit::jobs {

struct LookBack {
  std::optional<std::chrono::sys_seconds> since;  // go no further than the library as it was then
  bool tags = false;                              // try tags only
};

// The revisions before `bad` to try, in strides that double, the oldest last. Throws if there are none.
[[nodiscard]] std::vector<report::Revision> earlier_revisions(const git::Repository& repository,
                                                              const report::Revision& bad,
                                                              const LookBack& limits);

struct LookedBack {
  std::optional<report::Revision> faster;
  report::BisectResult otherwise;  // the job's answer if none is
  bool finished = true;            // false if the budget ended it
};

// Compares each candidate with `bad` until one is faster in some case. It steps over those that are broken.
[[nodiscard]] LookedBack look_back(Job& job, const std::vector<report::Revision>& candidates,
                                   const report::Revision& bad);

}  // namespace culprit::jobs

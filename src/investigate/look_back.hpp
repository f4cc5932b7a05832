// Finding a good end when the user knows none.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "engine/job.hpp"

namespace culprit::investigate {

struct LookBack {
  std::optional<std::chrono::sys_seconds> since;  // go no further than the library as it was then
  bool tags = false;                              // try tags only
};

// The revisions before `bad` to try, in strides that double, the oldest last. Throws if there are none.
[[nodiscard]] std::vector<Revision> earlier_revisions(const git::Repository& repository, const Revision& bad,
                                                      const LookBack& limits);

struct LookedBack {
  std::optional<Revision> faster;
  BisectResult otherwise;  // the job's answer if none is
  bool finished = true;    // false if the budget ended it
};

// Compares each candidate with `bad` until one is faster in some case. It steps over those that are broken.
[[nodiscard]] LookedBack look_back(engine::Workspace& workspace, engine::Job& job,
                                   const std::vector<Revision>& candidates, const Revision& bad);

}  // namespace culprit::investigate

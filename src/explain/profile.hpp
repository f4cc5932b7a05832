#pragma once

#include <vector>

#include "model/profile.hpp"

namespace culprit::explain {

struct SlowerFunction {
  HostFunction function;  // as it is after
  double before = 0;      // its seconds
  double share = 0;       // of what all such functions gained
};

// Those whose time grew by more than the luck of sampling explains, the greatest share first. The profiles
// are of equally many runs.
[[nodiscard]] std::vector<SlowerFunction> slower_functions(const Profile& before, const Profile& after);

// The profile of a benchmark that runs for a fixed time, as if it had done the work of `other`, on which it
// is `ratio` times as slow.
[[nodiscard]] Profile of_equal_work(Profile profile, const Profile& other, double ratio);

[[nodiscard]] double seconds_in(const Profile& profile);

}  // namespace culprit::explain

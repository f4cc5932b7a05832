#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explain/loop.hpp"
#include "explain/matching.hpp"
#include "model/explanation.hpp"

namespace culprit::explain {

enum class Reason {
  more_launches,
  other_kernel,
  slower_kernel,
  spills,
  lower_occupancy,
  more_waiting,
  more_copies,
  more_allocations,
  host_time,
  host_function,
};

// The reason's name in JSON.
[[nodiscard]] std::string_view name_of(Reason reason);

struct Cause {
  Reason reason = Reason::host_time;
  double share = 0;  // Of the slowdown, from 0 to 1
  std::string sentence;
  std::vector<Evidence> evidence;
  std::optional<Match> kernel;  // The one most to blame, where a launch of it takes longer
};

// Why a repetition of `after` takes `lost_seconds` longer than one of `before`: the greatest share first.
// The shares add up to 1 at most, and small ones are left out.
[[nodiscard]] std::vector<Cause> causes_of(const Loop& before, const Loop& after, double lost_seconds);

}  // namespace culprit::explain

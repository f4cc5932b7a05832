#pragma once

#include <optional>
#include <string>

#include "investigate/isolation/mixes.hpp"

namespace culprit::investigate {

struct Attempt {
  std::optional<Remedy> remedy;  // only if the leading case is measurably faster for it
  std::string obstacle;          // why there is none
  bool is_measured = false;
};

// Takes the guilty hunks back, with all that needs them, and measures that: on the bad end, or where that
// conflicts or does not work, on the culprit.
[[nodiscard]] Attempt try_remedy(const Investigation& investigation, Mixes& mixes, const Mix& guilty,
                                 const Revision& bad);

// Whether it was measured to recover under half of what the hunks carry.
[[nodiscard]] bool falls_short(const Attempt& attempt, const Share& carried);

// The culprit without the guilty hunks, and without as few others as it takes to work.
[[nodiscard]] Mix working_rest(Mixes& mixes, const Mix& guilty);

}  // namespace culprit::investigate

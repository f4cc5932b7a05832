// The axis of hunks: from a mix without the slowdown to one with it, a few hunks at a time.
#pragma once

#include <vector>

#include "investigate/isolation/mixes.hpp"

namespace culprit::investigate {

// The hunks in the order in which to try them, and how likely each is to be guilty.
struct HunkOrder {
  std::vector<std::size_t> hunks;
  std::vector<double> priors;  // by hunk
};

// By the slow code's files, lines and fingerprints if those can be had. Otherwise what is likely to be needed
// comes first, and prose last.
[[nodiscard]] HunkOrder order_hunks(const Investigation& investigation, Mixes& mixes, Caveats& caveats);

// Adds the other hunks of `among` to `base` in that order, and finds those with which the leading case steps:
// one, or the fewest that work only together. They are more if the budget ends it, and none if no step shows.
// Nothing is confirmed.
[[nodiscard]] Mix narrow(const Investigation& investigation, Mixes& mixes, const HunkOrder& order, Mix base,
                         const Mix& among);

}  // namespace culprit::investigate

// Which cases differ between the ends.
#pragma once

#include <optional>

#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

enum class Thoroughness {
  enough_to_start,  // until each case is followed or unchanged
  until_verdicts,   // for when following led nowhere
};

// The next builds or runs of the ends, if any are called for.
[[nodiscard]] std::optional<NextStep> reproduce(const SearchState& search, Thoroughness thoroughness);

}  // namespace culprit::bisect

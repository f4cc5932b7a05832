#pragma once

#include <optional>
#include <string>

#include "investigate/isolation/narrowing.hpp"

namespace culprit::investigate {

// The fewest hunks that carry a step.
struct Fewest {
  Mix guilty;
  Mix mix;  // those, and all that they need
  Share share;
  bool is_confirmed = false;             // on fresh runs beside the culprit's parent
  std::optional<std::string> shortfall;  // why they could not be narrowed further
};

// Looks among a mix that works, and makes this `change` from the culprit's parent.
[[nodiscard]] Fewest find_fewest(const Investigation& investigation, Mixes& mixes, const HunkOrder& order,
                                 const Mix& among, const CaseChange& change);

}  // namespace culprit::investigate

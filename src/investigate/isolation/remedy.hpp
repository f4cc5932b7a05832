#pragma once

#include <optional>

#include "investigate/isolation/mixes.hpp"

namespace culprit::investigate {

// Takes the guilty hunks back, with all that needs them, and measures that: on the bad end, or where that
// conflicts or does not work, on the culprit. Nothing, and a caveat, unless the leading case is measurably
// faster for it.
[[nodiscard]] std::optional<Remedy> find_remedy(const Investigation& investigation, Mixes& mixes,
                                                const Mix& guilty, const Revision& bad, Caveats& caveats);

}  // namespace culprit::investigate

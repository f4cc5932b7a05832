// A search's state, as the live display shows it.
#pragma once

#include "bisect/conclusion.hpp"
#include "bisect/plan/plan.hpp"

namespace culprit::bisect {

// `plan` is what the search would do next.
[[nodiscard]] Progress progress_of(const SearchState& search, const Plan& plan);

}  // namespace culprit::bisect

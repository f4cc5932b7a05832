// A search's state, put into the words of conclusion.hpp.
#pragma once

#include "bisect/conclusion.hpp"
#include "bisect/plan/plan.hpp"
#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

// `plan` is what the search would do next.
[[nodiscard]] Conclusion conclude(const SearchState& search, const Plan& plan);

}  // namespace culprit::bisect

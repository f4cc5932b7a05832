// A search's next step, with the reason for it.
#pragma once

#include <optional>

#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

struct Plan {
  NextStep step = Done{};
  std::optional<CaseId> lead;  // the case for whose sake it is taken
  std::optional<Jump> jump;    // the step in that case's model that it is about
  std::optional<Claim> opens;  // the claim that begins with this round
};

// Reproduce, then locate and confirm each step, then account for the rest. It does not stop for the
// budget, though it aims for a proven answer before that ends.
[[nodiscard]] Plan plan_next(const SearchState& search);

}  // namespace culprit::bisect

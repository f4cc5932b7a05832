// What a search does next: reproduce, then locate and confirm each step, then account for the rest.
#pragma once

#include <optional>

#include "bisect/dossier.hpp"

namespace culprit::bisect {

struct Plan {
  Step step = Done{};
  std::optional<CaseId> lead;  // the case for whose sake it is taken
  std::optional<Jump> jump;    // the step in that case's model that it is about
  std::optional<Claim> opens;  // the claim that begins with this round
};

// It does not stop for the budget, though it aims for a proven answer before that ends.
[[nodiscard]] Plan plan_next(const Dossier& dossier);

// Whether one more build would leave too little of the budget to confirm anything.
[[nodiscard]] bool short_of_time(const Ledger& ledger, WorkloadId workload);

}  // namespace culprit::bisect

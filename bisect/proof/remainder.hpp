// What proven steps leave of the change between the ends.
#pragma once

#include <span>

#include "bisect/proof/claim_status.hpp"

namespace culprit::bisect {

struct Remainder {
  double shift = 0;
  double error = 0;  // its standard error by the noise model, which carries no promise
};

// The ends must have been run side by side.
[[nodiscard]] Remainder remainder_after(const SearchState& search, CaseId id,
                                        std::span<const ClaimStatus> proven);

// Whether some claims are proven for the case, and leave nothing that looks like a further step.
[[nodiscard]] bool seems_explained(const SearchState& search, CaseId id);

}  // namespace culprit::bisect

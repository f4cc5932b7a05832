// Whether builds' offsets could have misled the model of a case.
#pragma once

#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

// The probability that the step is elsewhere or nowhere, and that offsets made it seem to be here.
// `claimed` is one of the jumps of `case_model.best`.
[[nodiscard]] double doubt_from_offsets(const CaseModel& case_model, const Series& series,
                                        const Jump& claimed);

}  // namespace culprit::bisect

// Whether builds' offsets could have misled the model of a case.
#pragma once

#include "bisect/proof/dossier.hpp"

namespace culprit::bisect {

// The probability that the step is elsewhere or nowhere, and that offsets made it seem to be here.
// `claimed` is one of the jumps of `inquiry.best`.
[[nodiscard]] double doubt_from_offsets(const Inquiry& inquiry, const Series& series, const Jump& claimed);

}  // namespace culprit::bisect

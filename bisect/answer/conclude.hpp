// A dossier, put into the words of conclusion.hpp.
#pragma once

#include "bisect/conclusion.hpp"
#include "bisect/plan/plan.hpp"
#include "bisect/proof/dossier.hpp"

namespace culprit::bisect {

// `plan` is what the search would do next.
[[nodiscard]] Conclusion conclude(const Dossier& dossier, const Plan& plan);

}  // namespace culprit::bisect

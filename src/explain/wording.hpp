#pragma once

#include <optional>

#include "explain/cause.hpp"

namespace culprit::explain {

// A cause's sentence and evidence. `kernel` is the worst of the `kernels` that got slower for this reason.
[[nodiscard]] Cause describe(Reason reason, const Loop& before, const Loop& after,
                             const std::optional<Match>& kernel, int kernels);

}  // namespace culprit::explain

// The baseline: what `git bisect run` does with a careful script.
#pragma once

#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {

// Follows the case that moved most, and judges each commit by the median of five runs against the midpoint
// of the two ends.
[[nodiscard]] Conclusion git_bisect(const FakeHistory& history, FakeLab& lab);

}  // namespace culprit::bisect::simulation

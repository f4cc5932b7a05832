// Whether a case's timer is fine enough to show a change.
#pragma once

#include <optional>
#include <vector>

namespace culprit::engine {

// The samples of one time or rate at one revision.
struct Timings {
  std::vector<std::vector<double>> runs;  // none is empty
  double printed_step = 0;                // what their last printed digit is worth, if that is known
};

// Whether the value is a whole number of steps.
[[nodiscard]] bool is_on_step(double value, double step);

// The timer's step, if a change of `threshold` between the two could hide within it. It is that of the
// printed digits, or that of which all samples are multiples.
[[nodiscard]] std::optional<double> hiding_step(const Timings& before, const Timings& after,
                                                double threshold);

}  // namespace culprit::engine

// What the difference between two runs of one build looks like. It steers the search, and proves nothing.
#pragma once

#include <span>

namespace culprit::bisect {

// Student's t distribution. A difference of two like runs is symmetric however skewed the runs are, and
// the tails are fitted too: bursts and second modes make them heavy.
struct Noise {
  double scale = 1;
  double degrees = 1;  // of freedom; 1 has the heaviest tails

  // Fits `differences`. The scale is never under `least_scale`, which must be above 0.
  [[nodiscard]] static Noise learn(std::span<const double> differences, double least_scale);

  // The standard error of centre(), times the square root of the number of differences.
  [[nodiscard]] double spread() const;

  // The likeliest true shift behind `differences`, which must not be empty.
  [[nodiscard]] double centre(std::span<const double> differences) const;

  // The evidence, in nats, that one pair of runs is expected to give against a shift that is off by `error`.
  [[nodiscard]] double divergence(double error) const;
};

}  // namespace culprit::bisect

// The scale on which all the statistics work. A level is the logarithm of a value, turned so that higher
// is always worse; a shift is a difference of two levels. Zero and a timeout have levels too, far from
// every ordinary one.
#pragma once

#include "bisect/records.hpp"

namespace culprit::bisect {

enum class Direction { better = -1, worse = 1 };

[[nodiscard]] constexpr double sign(Direction direction) { return static_cast<int>(direction); }
[[nodiscard]] constexpr Direction direction_of(double shift) {
  return shift < 0 ? Direction::better : Direction::worse;
}

// The value that stands for a timeout: infinitely bad.
[[nodiscard]] double timeout_value(const Case& measured);

[[nodiscard]] double level_of(double value, const Case& measured);

// After / before, in the metric's own unit.
[[nodiscard]] double ratio_of(double shift, const Case& measured);

// False for a shift to or from zero or a timeout.
[[nodiscard]] bool has_ratio(double shift);

// The size, above 0, of a shift that just reaches the threshold.
[[nodiscard]] double margin(const Case& measured, Direction direction = Direction::worse);

[[nodiscard]] bool reaches_threshold(double shift, const Case& measured);

}  // namespace culprit::bisect

#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace culprit::bisect {

// A lasting step in a series.
struct ChangePoint {
  std::size_t index = 0;  // Of the first value at the new level.
  double before = 0;      // The medians of the nearest values on either side.
  double after = 0;
};

struct ChangePolicy {
  double threshold = 0.02;  // The smallest step that matters, as a fraction of the level before it.
  // The chance of reporting anything in a series that has no step. Divide it by the number of series.
  double false_alarm_rate = 0.01;
};

// A level must last for this many values: the fewest whose median outvotes one stray value.
inline constexpr std::size_t shortest_level = 3;

// The steps in a stored series, in order. It goes by ranks, so outliers and skewed noise do not mislead it.
// The values were not measured side by side: a step says where to look, and convicts nobody.
[[nodiscard]] std::vector<ChangePoint> find_changes(std::span<const double> values,
                                                    const ChangePolicy& policy);

}  // namespace culprit::bisect

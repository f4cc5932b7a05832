#pragma once

#include <algorithm>
#include <numeric>
#include <span>

namespace culprit::db {

// How the history sums up a run's samples, and a commit's runs. It takes one value or more, and reorders
// them.
[[nodiscard]] inline double median(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

}  // namespace culprit::db

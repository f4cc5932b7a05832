#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

namespace culprit::db {

static_assert(std::endian::native == std::endian::little, "samples are stored as little-endian doubles");

// A longer row of the readings table would spill into an overflow page, and leave most of that empty.
inline constexpr std::size_t samples_per_part = 64;

inline void append_samples(std::span<const std::byte> part, std::vector<double>& samples) {
  const std::size_t count = part.size() / sizeof(double);
  if (count == 0) return;
  samples.resize(samples.size() + count);
  std::memcpy(&samples[samples.size() - count], part.data(), count * sizeof(double));
}

// Of one value or more, which it reorders.
inline double median(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

}  // namespace culprit::db

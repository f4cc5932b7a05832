#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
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

}  // namespace culprit::db

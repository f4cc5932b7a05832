#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/reading.hpp"

namespace culprit::formats {

// Reads "lower" or "higher" in any letter case.
[[nodiscard]] std::optional<Better> parse_better(std::string_view text);

enum class Quantity { time, size, rate, other };

// A unit as someone wrote it, and how to get from it to the one that Culprit keeps.
struct Unit {
  std::string name;  // "s", "B", a rate such as "B/s" or "ops/s", or an unknown unit as it was written
  Quantity quantity = Quantity::other;
  double scale = 1;

  // The value in the unit `name`. Equal amounts give equal doubles: 990 us is exactly 0.99 ms.
  [[nodiscard]] double convert(double value) const;

  // What to call a metric that has no name of its own: "time", "bytes", "rate", or else the unit.
  [[nodiscard]] std::string metric() const;
};

// Understands times ("us", "msec", "ns/op"), sizes ("MiB", "B/op") and rates ("GB/s", "tokens/sec",
// "GFLOPS"). Any other text is a unit of its own, such as "ns/day".
[[nodiscard]] Unit parse_unit(std::string_view text);

}  // namespace culprit::formats

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace culprit::exchange {

// A cell such as "1.234,5" or "12 ms", read both ways, for only the whole file tells which is meant.
struct Amount {
  std::optional<double> with_point;  // If a point marks decimals, and a comma thousands.
  std::optional<double> with_comma;
  std::string unit;  // A known unit, or empty.

  [[nodiscard]] bool is_number() const { return with_point || with_comma; }
};

[[nodiscard]] Amount read_amount(std::string_view cell);

// Whether a cell says that there is no value: empty, "-", "NA", "null", "#DIV/0!".
[[nodiscard]] bool is_missing(std::string_view cell);

}  // namespace culprit::exchange

#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit::formats {

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

// These ignore the case of ASCII letters.
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);
[[nodiscard]] bool contains_in_any_case(std::string_view text, std::string_view part);

// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

// The parts between runs of spaces and tabs.
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view line);

// The parts between separators, trimmed. Empty ones are kept.
[[nodiscard]] std::vector<std::string_view> split_cells(std::string_view line, char separator);

// "12.5ms" as "12.5" and "ms".
struct Amount {
  std::string_view number;
  std::string_view unit;
};
[[nodiscard]] Amount split_amount(std::string_view text);

// A number as programs and people write it: "1234.5", "1,234.5", "1234,5", "nan". Throws for "1,234",
// which means one thing in English and another in German.
[[nodiscard]] std::optional<double> read_number(std::string_view text);

// What the last digit of such a number is worth: 0.01 for "1.50", and 100 for "1.5e3".
[[nodiscard]] double step_of(std::string_view number);

}  // namespace culprit::formats

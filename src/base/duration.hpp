#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace culprit {

using Seconds = std::chrono::duration<double>;

// Reads "90", "500ms", "30m", "1h30m" or "2 hours". A bare number is seconds.
[[nodiscard]] std::optional<Seconds> parse_duration(std::string_view text);

// "0.4 s", "14 s", "7 min 42 s", "2 h 5 min".
[[nodiscard]] std::string format_duration(Seconds duration);

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace culprit

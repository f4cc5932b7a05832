#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace culprit {

using Seconds = std::chrono::duration<double>;

// Reads "90", "500ms", "30m", "1h30m" or "2 hours". A bare number is seconds.
[[nodiscard]] std::optional<Seconds> parse_duration(std::string_view text);

// "0.4 s", "14 s", "7 min 42 s", "2 h 5 min".
[[nodiscard]] std::string format_duration(Seconds duration);

// The time since some fixed moment.
using Clock = std::function<Seconds()>;

[[nodiscard]] inline Seconds steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

class Stopwatch {
 public:
  Stopwatch() : Stopwatch(steady_time) {}
  explicit Stopwatch(Clock clock) : clock_(std::move(clock)), start_(clock_()) {}

  [[nodiscard]] Seconds elapsed() const { return clock_() - start_; }

 private:
  Clock clock_;
  Seconds start_;
};

}  // namespace culprit

#include "base/duration.hpp"

#include <cmath>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit {

std::optional<Seconds> parse_duration(std::string_view text) {
  text = trim(text);
  if (const auto bare = parse_number(text)) return *bare >= 0 ? std::optional(Seconds(*bare)) : std::nullopt;
  static const RE2 part(
      R"((?i)\s*(\d+\.?\d*|\.\d+)\s*(?:(ms)|(seconds?|secs?|s)|(minutes?|mins?|m)|(hours?|hrs?|h)|days?|d))");
  re2::StringPiece rest(text.data(), text.size());
  std::optional<Seconds> total;
  double amount = 0;
  std::string milli, second, minute, hour;
  while (RE2::Consume(&rest, part, &amount, &milli, &second, &minute, &hour)) {
    const double unit = !milli.empty()    ? 1e-3
                        : !second.empty() ? 1
                        : !minute.empty() ? 60
                        : !hour.empty()   ? 3600
                                          : 86400;
    total = total.value_or(Seconds(0)) + Seconds(amount * unit);
  }
  return rest.empty() ? total : std::nullopt;
}

std::string format_duration(Seconds duration) {
  if (duration.count() < 9.95) return fmt::format("{:.1f} s", duration.count());
  const long seconds = std::lround(duration.count());
  if (seconds < 60) return fmt::format("{} s", seconds);
  if (seconds < 3600) return fmt::format("{} min {} s", seconds / 60, seconds % 60);
  return fmt::format("{} h {} min", seconds / 3600, seconds % 3600 / 60);
}

}  // namespace culprit

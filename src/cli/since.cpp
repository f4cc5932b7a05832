#include "cli/since.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "exchange/dates.hpp"

namespace culprit::cli {
namespace {

using namespace std::chrono;

std::optional<seconds> read_age(const std::string& text) {
  static const RE2 age(R"((?i)\s*(\d{1,4})[ .]*(h|d|w|mo|y)(?:(?:our|ay|eek|nth|ear)s?)?(?:[ .]+ago)?\s*)");
  int count = 0;
  std::string unit;
  if (text == "yesterday") return days(1);
  if (!RE2::FullMatch(text, age, &count, &unit)) return {};
  constexpr std::string_view initials = "hdwmy";
  constexpr std::array<seconds, 5> lengths{hours(1), days(1), weeks(1), months(1), years(1)};
  return count * lengths.at(initials.find(static_cast<char>(std::tolower(unit.front()))));
}

}  // namespace

sys_seconds read_since(const std::string& text) {
  if (const auto age = read_age(text)) return floor<seconds>(system_clock::now()) - *age;
  const auto day_first = exchange::parse_date(text, exchange::DateOrder::day_first);
  const auto month_first = exchange::parse_date(text, exchange::DateOrder::month_first);
  // A bare number would pass for seconds since 1970.
  if ((!day_first && !month_first) || parse_number(text)) {
    throw Error(fmt::format("\"{}\" is not a date", text), "write 2026-03-14, or \"3 weeks ago\"");
  }
  if (day_first && month_first && day_first != month_first) {
    throw Error(fmt::format("\"{}\" could have the day or the month first", text), "write it as 2026-03-14");
  }
  return floor<seconds>(day_first ? *day_first : *month_first);
}

}  // namespace culprit::cli

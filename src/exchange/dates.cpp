#include "exchange/dates.hpp"

#include <cmath>
#include <ctime>

#include <fmt/chrono.h>
#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::exchange {
namespace {

namespace chrono = std::chrono;

// The three kinds are told apart by size: each range holds the years 1990 to 2100.
std::optional<db::Time> from_number(double number) {
  constexpr double first_second = 631'152'000, last_second = 4'102'444'800;
  constexpr double spreadsheet_day_of_1970 = 25'569, day = 86'400;
  for (const double seconds : {number, number / 1000, (number - spreadsheet_day_of_1970) * day}) {
    if (seconds >= first_second && seconds < last_second)
      return db::Time(chrono::seconds(std::llround(seconds)));
  }
  return std::nullopt;
}

// `rest` is what follows the day: perhaps a time, perhaps a zone.
std::optional<db::Time> with_time(const std::tm& day, const char* rest) {
  if (*rest == 'T' || *rest == ',') ++rest;
  for (const std::string clock : {"", " %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p"}) {
    for (const char* zone : {"", " %z", " UTC", " GMT"}) {
      std::tm time = day;
      const char* const end = ::strptime(rest, (clock + zone).c_str(), &time);
      if (end == nullptr || *end != '\0') continue;
      const auto date = chrono::year(time.tm_year + 1900) / (time.tm_mon + 1) / time.tm_mday;
      // strptime takes the 23 of 25/10/23 for the year 23, and lets February have 31 days.
      if (!date.ok() || date.year() < chrono::year(1970)) return std::nullopt;
      return chrono::sys_days(date) + chrono::hours(time.tm_hour) + chrono::minutes(time.tm_min) +
             chrono::seconds(time.tm_sec - time.tm_gmtoff);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<db::Time> parse_date(std::string_view text, DateOrder order) {
  std::string date(trim(text));
  if (const auto number = parse_number(date)) {
    constexpr std::size_t compact_size = 8;  // 20231025
    if (date.size() != compact_size || date.find('.') != std::string::npos) return from_number(*number);
    date.insert(6, "-").insert(4, "-");
  }
  static const RE2 fraction(R"((:\d\d:\d\d)[.,]\d+)");
  RE2::Replace(&date, fraction, "\\1");

  const bool day_first = order == DateOrder::day_first;
  for (const char* format :
       {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", day_first ? "%d/%m/%Y" : "%m/%d/%Y",
        day_first ? "%d/%m/%y" : "%m/%d/%y", day_first ? "%d-%m-%Y" : "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y",
        "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a %b %d %H:%M:%S %Y"}) {
    std::tm day{};
    const char* const rest = ::strptime(date.c_str(), format, &day);
    if (const auto time = rest != nullptr ? with_time(day, rest) : std::nullopt) return time;
  }
  return std::nullopt;
}

std::string format_date(db::Time time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}",
                     fmt::gmtime(static_cast<std::time_t>(time.time_since_epoch().count())));
}

}  // namespace culprit::exchange

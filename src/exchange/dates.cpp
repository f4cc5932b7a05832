#include "exchange/dates.hpp"

#include <cmath>
#include <ctime>
#include <vector>

#include <fmt/chrono.h>
#include <re2/re2.h>

#include "base/text.hpp"

namespace culprit::exchange {
namespace {

namespace chrono = std::chrono;

// The ways to write a day, as strptime spells them. No text fits two of them with different results.
std::vector<const char*> day_forms(std::optional<DateOrder> order) {
  std::vector forms{"%Y-%m-%d",
                    "%Y/%m/%d",
                    "%Y.%m.%d",
                    "%d.%m.%Y",
                    "%d %b %Y",
                    "%d-%b-%Y",
                    "%d-%b-%y",
                    "%b %d, %Y",
                    "%b %d %Y",
                    "%a, %d %b %Y",
                    "%a %b %d %H:%M:%S %Y"};
  if (order == DateOrder::day_first)
    forms.insert(forms.end(), {"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d.%m.%y"});
  if (order == DateOrder::month_first) forms.insert(forms.end(), {"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"});
  return forms;
}

// `rest` is what follows the day: perhaps a time, perhaps a zone.
std::optional<Time> with_time(const std::tm& day, const char* rest) {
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

std::optional<Time> parse_date(std::string_view text, std::optional<DateOrder> order) {
  static const RE2 since_1970(R"((\d{10})(?:\d{3})?(?:\.\d+)?)");
  static const RE2 spreadsheet_days(R"(([3-7]\d{4}(?:\.\d+)?))");
  static const RE2 compact(R"(^(\d{4})(\d\d)(\d\d)$)");
  static const RE2 fraction(R"((:\d\d:\d\d)[.,]\d+)");
  std::string date(trim(text));
  if (long seconds = 0; RE2::FullMatch(date, since_1970, &seconds)) return Time(chrono::seconds(seconds));
  if (double days = 0; RE2::FullMatch(date, spreadsheet_days, &days))
    return chrono::sys_days(chrono::year(1899) / 12 / 30) + chrono::seconds(std::llround(days * 86'400));
  RE2::Replace(&date, compact, R"(\1-\2-\3)");
  RE2::Replace(&date, fraction, R"(\1)");
  for (const char* format : day_forms(order)) {
    std::tm day{};
    const char* const rest = ::strptime(date.c_str(), format, &day);
    if (const auto time = rest != nullptr ? with_time(day, rest) : std::nullopt) return time;
  }
  return std::nullopt;
}

std::string format_date(Time time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}",
                     fmt::gmtime(static_cast<std::time_t>(time.time_since_epoch().count())));
}

}  // namespace culprit::exchange

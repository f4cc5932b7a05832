#include "config/schedule.hpp"

#include <algorithm>
#include <cctype>
#include <ctime>
#include <iterator>
#include <map>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/values.hpp"

namespace culprit::config {
namespace {

using namespace std::chrono;

constexpr const char* example = "write MINUTE HOUR DAY MONTH WEEKDAY, as in \"0 2 * * mon-fri\", or @daily";

struct Field {
  const char* name;
  int first;
  int last;
  std::vector<std::string_view> words;  // for the values from `first` on
};

std::string written_out(const std::string& text) {
  static const std::map<std::string, std::string> nicknames{
      {"@hourly", "0 * * * *"},  {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
      {"@weekly", "0 0 * * 0"},  {"@monthly", "0 0 1 * *"}, {"@yearly", "0 0 1 1 *"},
      {"@annually", "0 0 1 1 *"}};
  const auto found = nicknames.find(text);
  return found != nicknames.end() ? found->second : text;
}

int read_value(std::string_view text, const Field& field) {
  for (int i = 0; i < std::ssize(field.words); ++i) {
    if (text.size() >= 3 && field.words[i].starts_with(text)) return field.first + i;
  }
  const auto number = parse_integer<int>(text);
  if (number >= field.first && number <= field.last) return *number;
  throw Error(fmt::format("\"{}\" is no {}", text, field.name),
              fmt::format("use {} to {}; {}", field.first, field.last, example));
}

// "*", "5", "1-5" or "fri-sun", each with a step such as "/2" or without.
void read_range(std::string_view text, const Field& field, std::bitset<60>& values) {
  const auto slash = text.find('/');
  const bool has_step = slash != std::string_view::npos;
  const auto step = has_step ? parse_integer<int>(text.substr(slash + 1)) : 1;
  if (step < 1 || step > field.last) throw Error(fmt::format("\"{}\" has no usable step", text), example);
  const auto span = text.substr(0, slash);
  int first = field.first, last = field.last;
  if (span != "*") {
    const auto dash = span.find('-');
    first = read_value(span.substr(0, dash), field);
    if (dash != std::string_view::npos) last = read_value(span.substr(dash + 1), field);
    if (dash == std::string_view::npos && !has_step) last = first;
  }
  const bool ends_on_sunday = field.last == 7 && last == 0 && first > 0;
  if (ends_on_sunday) last = 7;
  if (last < first)
    throw Error(fmt::format("the range \"{}\" runs backwards", span), "write it as two, with a comma");
  for (int value = first; value <= last; value += *step) values.set(value);
}

std::bitset<60> read_field(const std::string& text, const Field& field) {
  std::bitset<60> values;
  std::istringstream ranges(text + ",");
  for (std::string range; std::getline(ranges, range, ',');) read_range(range, field, values);
  return values;
}

sys_time<minutes> wall_time(sys_time<minutes> time) {
  const std::time_t seconds_since_1970 = system_clock::to_time_t(time);
  std::tm local{};
  ::localtime_r(&seconds_since_1970, &local);
  return time + duration_cast<minutes>(seconds(local.tm_gmtoff));
}

}  // namespace

Schedule::Schedule(const std::string& text) : text_(trim(text)) {
  auto lower = text_;
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (const std::string every = "@every "; lower.starts_with(every)) {
    period_ = std::max(round<seconds>(read_duration(lower.substr(every.size()))), seconds(1));
    return;
  }
  read_fields(written_out(lower));
  // Every date falls on every weekday within 28 years.
  for (sys_days day = 2001y / 1 / 1; day < sys_days(2029y / 1 / 1); day += days(1)) {
    if (matches_day(day)) return;
  }
  throw Error(fmt::format("the schedule \"{}\" never comes round", text_), "no such month has that day");
}

void Schedule::read_fields(const std::string& fields) {
  std::istringstream stream(fields);
  const std::vector<std::string> words(std::istream_iterator<std::string>{stream}, {});
  if (words.size() != 5) throw Error(fmt::format("\"{}\" is not a schedule of five fields", text_), example);
  minutes_ = read_field(words[0], {"minute", 0, 59});
  hours_ = read_field(words[1], {"hour", 0, 23});
  days_ = read_field(words[2], {"day of the month", 1, 31});
  months_ = read_field(words[3], {"month",
                                  1,
                                  12,
                                  {"january", "february", "march", "april", "may", "june", "july", "august",
                                   "september", "october", "november", "december"}});
  weekdays_ = read_field(
      words[4],
      {"weekday", 0, 7, {"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}});
  if (weekdays_[7]) weekdays_.set(0);
  either_day_ = !words[2].starts_with('*') && !words[4].starts_with('*');
}

bool Schedule::matches_day(sys_days day) const {
  const year_month_day date(day);
  const bool by_date = days_[unsigned(date.day())], by_weekday = weekdays_[weekday(day).c_encoding()];
  return months_[unsigned(date.month())] && (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

bool Schedule::matches(WallTime time) const {
  const auto day = floor<days>(time);
  const hh_mm_ss clock(time - day);
  return minutes_[clock.minutes().count()] && hours_[clock.hours().count()] && matches_day(day);
}

Schedule::Time Schedule::next_after(Time time) const {
  if (period_) return time + *period_;
  ::tzset();
  const bool every_hour = hours_.count() == 24;
  constexpr hours longest_jump{3};
  auto minute = floor<minutes>(time) - longest_jump;
  // `latest` is the furthest that the local clock has been. Each of its minutes is passed exactly once.
  for (auto latest = wall_time(minute);;) {
    const auto shown = wall_time(++minute);
    bool due = false;
    while (latest < shown) due = matches(++latest) || due;
    if (minute > time && (every_hour ? matches(shown) : due)) return minute;
  }
}

}  // namespace culprit::config

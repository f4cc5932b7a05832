#include "config/schedule.hpp"

#include <cstdlib>
#include <ctime>

#include <gmock/gmock.h>

#include "support/error_matchers.hpp"

namespace culprit::config {
namespace {

using test::fails_with;
using testing::ElementsAre;

// The next times after one in UTC, as a clock in central Europe shows them.
std::vector<std::string> next_times(const std::string& schedule, const std::string& after, int count) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  std::tm parts{};
  ::strptime(after.c_str(), "%F %R", &parts);
  Schedule::Time time(std::chrono::seconds(::timegm(&parts)));
  std::vector<std::string> times;
  while (std::ssize(times) < count) {
    time = Schedule(schedule).next_after(time);
    const std::time_t seconds = time.time_since_epoch().count();
    std::string text(32, ' ');
    text.resize(std::strftime(text.data(), text.size(), "%a %F %R %Z", ::localtime_r(&seconds, &parts)));
    times.push_back(text);
  }
  return times;
}

TEST(Schedule, ReadsRangesStepsListsAndNames) {
  EXPECT_THAT(next_times("0 2 * * Mon-FRI", "2026-01-02 01:00", 2),
              ElementsAre("Mon 2026-01-05 02:00 CET", "Tue 2026-01-06 02:00 CET"));
  EXPECT_THAT(next_times("10-50/20,55 3 1 feb,dec *", "2026-01-01 00:00", 5),
              ElementsAre("Sun 2026-02-01 03:10 CET", "Sun 2026-02-01 03:30 CET", "Sun 2026-02-01 03:50 CET",
                          "Sun 2026-02-01 03:55 CET", "Tue 2026-12-01 03:10 CET"));
  EXPECT_THAT(next_times("0 0 * * sat-sun", "2026-01-01 00:00", 2),
              ElementsAre("Sat 2026-01-03 00:00 CET", "Sun 2026-01-04 00:00 CET"));
  EXPECT_THAT(next_times(" @daily ", "2026-01-01 12:00", 1), ElementsAre("Fri 2026-01-02 00:00 CET"));
  EXPECT_THAT(next_times("@every 90m", "2026-01-01 12:00", 1), ElementsAre("Thu 2026-01-01 14:30 CET"));
  EXPECT_THAT(next_times("0 0 29 2 *", "2026-01-01 00:00", 1), ElementsAre("Tue 2028-02-29 00:00 CET"));
}

TEST(Schedule, ADateAndAWeekdayTogetherMeanEither) {
  EXPECT_THAT(next_times("0 0 13 * 7", "2026-01-10 00:00", 2),
              ElementsAre("Sun 2026-01-11 00:00 CET", "Tue 2026-01-13 00:00 CET"));
}

TEST(Schedule, AnHourThatDaylightSavingSkipsComesWhenTheClockJumps) {
  EXPECT_THAT(next_times("30 2 * * *", "2026-03-28 12:00", 2),
              ElementsAre("Sun 2026-03-29 03:00 CEST", "Mon 2026-03-30 02:30 CEST"));
}

TEST(Schedule, AnHourThatDaylightSavingRepeatsComesOnceUnlessEveryHourIsMeant) {
  EXPECT_THAT(next_times("30 2 * * *", "2026-10-24 12:00", 2),
              ElementsAre("Sun 2026-10-25 02:30 CEST", "Mon 2026-10-26 02:30 CET"));
  EXPECT_THAT(next_times("30 * * * *", "2026-10-25 00:00", 2),
              ElementsAre("Sun 2026-10-25 02:30 CEST", "Sun 2026-10-25 02:30 CET"));
}

TEST(Schedule, AMistakeIsNamed) {
  const auto reading = [](const char* text) { return [=] { return Schedule(text); }; };
  EXPECT_THAT(reading("0 2 * *"), fails_with("five fields"));
  EXPECT_THAT(reading("0 24 * * *"), fails_with("\"24\" is no hour", "0 to 23"));
  EXPECT_THAT(reading("0 2 * * mo"), fails_with("\"mo\" is no weekday"));
  EXPECT_THAT(reading("1, 2 * * *"), fails_with("\"\" is no minute"));
  EXPECT_THAT(reading("*/0 2 * * *"), fails_with("no usable step"));
  EXPECT_THAT(reading("0 22-2 * * *"), fails_with("runs backwards"));
  EXPECT_THAT(reading("0 0 30 feb *"), fails_with("never comes round"));
}

}  // namespace
}  // namespace culprit::config

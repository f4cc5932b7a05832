#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <string>

namespace culprit::config {

// When something recurs, as a crontab says it: "0 2 * * mon-fri" or "@daily", or else "@every 6h".
class Schedule {
 public:
  using Time = std::chrono::sys_seconds;

  // Throws for a text that is no schedule, or one that never comes round.
  explicit Schedule(const std::string& text);

  // The first time after `time`, by the local clock. As in cron, a fixed hour that daylight saving skips
  // comes when the clock jumps, and one that it repeats comes once.
  [[nodiscard]] Time next_after(Time time) const;

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  using Values = std::bitset<60>;
  using WallTime = std::chrono::sys_time<std::chrono::minutes>;  // what the local clock shows

  void read_fields(const std::string& fields);
  [[nodiscard]] bool matches_day(std::chrono::sys_days day) const;
  [[nodiscard]] bool matches(WallTime time) const;

  std::string text_;
  std::optional<std::chrono::seconds> period_;
  Values minutes_, hours_, days_, months_, weekdays_;
  bool either_day_ = false;  // the day of the month and of the week are both given, and one is enough
};

[[nodiscard]] inline Schedule read_schedule(const std::string& text) { return Schedule(text); }

}  // namespace culprit::config

// Figures and alarms in the lines that gave no reading.
#include "formats/unread.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/figure_changes.hpp"

namespace culprit::formats {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

// Six runs that print `text`, with `level` in the place of {} under a relative `noise`.
UnreadSide runs_printing(const std::string& text, double level = 0, double noise = 0) {
  UnreadSide side;
  for (const double luck : {0.3, -1.0, 0.8, -0.2, 1.0, -0.6})
    side.runs.push_back(lines_with_figures(fmt::format(fmt::runtime(text), level * (1 + noise * luck))));
  return side;
}

TEST(Unread, KeepsTheLinesWithFiguresThatGaveNoReading) {
  const std::string text = "starting\ncopy 1.5 ms\n\x1b[1mserved=9000,\t p50=13\x1b[0m\r\nversion 1.2.3\n";

  EXPECT_THAT(lines_with_figures(text, parse(text).readings), ElementsAre("served=9000, p50=13"));
  EXPECT_THAT(lines_with_figures(text), ElementsAre("copy 1.5 ms", "served=9000, p50=13"));
}

TEST(Unread, KeepsLittleOfALongLogAndProgressCrowdsOutNoResult) {
  std::string log = "score=77\n";
  for (int step = 0; step < 1000; ++step) log += fmt::format("step {} of 1000\n", step);
  EXPECT_THAT(lines_with_figures(log), testing::AllOf(SizeIs(13), testing::Contains("score=77")));

  for (int line = 0; line < 1000; ++line) log += fmt::format("a{}=1, {:x>5000}\n", line, "");
  EXPECT_THAT(lines_with_figures(log), testing::AllOf(SizeIs(40), testing::Each(SizeIs(testing::Le(300U)))));
  EXPECT_THAT(lines_with_figures("\xff\xfe"
                                 "1"),
              IsEmpty());
}

TEST(Unread, TheOfferedRegexReadsTheFigureAndNothingElse) {
  for (const auto& [text, unit, expected] :
       {std::tuple{"[load] a1b2c3d (it's done): served={:.0f}, queue=4", "", 4500.0},
        {"threads: 2\n    events per second: {:9.2f}\n", "events per second", 4500.0},
        {"size | time\n1024 | 7.5 |\n2048 | {:.1f} |\n4096 | 9.5 |", "", 4500.0},
        {"2026-03-14 10:02:11,123 INFO solved in {:.3e}ms.", "ms", 4.5},
        {"{:.0f} requests in 2 threads\n17 sockets open", "", 4500.0}}) {
    const auto changes =
        figure_changes(runs_printing(text, 9000, 0.01), runs_printing(text, 4500, 0.01), 0.02);
    ASSERT_THAT(changes, SizeIs(1)) << text;
    EXPECT_EQ(changes[0].unit, unit);
    ASSERT_TRUE(changes[0].rule) << text;
    const auto read = parse(fmt::format(fmt::runtime(text), 4500.0), {.regex = changes[0].rule});
    EXPECT_THAT(read.readings.at(0).samples, ElementsAre(expected)) << text;
  }
}

TEST(Unread, AFigureMustDifferByMoreThanTheThresholdAndTheNoise) {
  const std::string text = "done: score={:.2f}";
  EXPECT_THAT(figure_changes(runs_printing(text, 100), runs_printing(text, 101), 0.02), IsEmpty());
  EXPECT_THAT(figure_changes(runs_printing(text, 100, 0.2), runs_printing(text, 115, 0.2), 0.02), IsEmpty());
  EXPECT_THAT(figure_changes(runs_printing(text, 100, 0.02), runs_printing(text, 115, 0.02), 0.02),
              SizeIs(1));
}

TEST(Unread, WhatOnlyNamesSomethingIsNoFigure) {
  for (const auto& [before, after] :
       {std::pair{"solver 1.4.2", "solver 2.0.0-rc1"},
        {"Welcome to solver 1.4 (build 120)", "Welcome to solver 1.9 (build 344)"},
        {"solver v3, r1200, #17", "solver v4, r1900, #25"},
        {"buildNumber: 12, random_seed=7", "buildNumber: 19, random_seed=9"},
        {"at 12e45a7, pid 300", "at 99e01b2, pid 900"},
        {"made Mar  3 2024 10:02:11", "made Mar 28 2025 17:45:59"},
        {"made 2024-03-03, 3 March 2024", "made 2025-11-28, 28 March 2025"},
        {"buffer at 0x1000, on 10.0.0.1:80", "buffer at 0x9000, on 10.0.0.9:99"},
        {"log in /var/run/12/a and out/12/b", "log in /var/run/99/a and out/99/b"}}) {
    EXPECT_THAT(figure_changes(runs_printing(before), runs_printing(after), 0.02), IsEmpty()) << before;
  }
  auto before = runs_printing("solver (1234567)"), after = runs_printing("solver (7654321)");
  EXPECT_THAT(figure_changes(before, after, 0.02), SizeIs(1));
  before.commit = "1234567abc";
  EXPECT_THAT(figure_changes(before, after, 0.02), IsEmpty());
}

TEST(Unread, AFigureIsFoundBesideANameThatChanges) {
  const auto changes = figure_changes(runs_printing("solver-1.4 at 12e45a7, build: 3.0 s"),
                                      runs_printing("solver-1.5 at f9e01b2, build: 4.0 s"), 0.02);
  ASSERT_THAT(changes, SizeIs(1));
  EXPECT_TRUE(changes[0].worse);
  EXPECT_TRUE(changes[0].constant);
  EXPECT_TRUE(changes[0].rule);
}

TEST(Unread, AnAlarmIsALineThatSaysAResultIsWrong) {
  for (const auto* line : {"verification FAILED", "Mismatch at index 0", "loss: -nan", "incorrect result",
                           "10 errors", "0 failed, 3 mismatches", "errors: 0.5", "1 failed, 9 passed",
                           "rank: 0 FAILED", "outputs do not match"})
    EXPECT_TRUE(is_alarm(line)) << line;
  for (const auto* line : {"0 errors", "9 passed, 0 failed", "Failures: 0, Errors: 0", "no NaNs found",
                           "\"error_occurred\": false", "NaN check: passed", "took 3 nanoseconds",
                           "0 tests failed", "Result: 0 errors"})
    EXPECT_FALSE(is_alarm(line)) << line;
  EXPECT_THAT(alarm_lines("0 errors\nmismatch at 1\nmismatch at 2\ncheck FAILED"),
              ElementsAre("mismatch at 1", "check FAILED"));
}

}  // namespace
}  // namespace culprit::formats

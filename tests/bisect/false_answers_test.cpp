// What could make a search or a comparison sure of something false.
#include <gmock/gmock.h>

#include "bisect/comparison.hpp"
#include "matchers.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

Compared compare_ends(const FakeHistory& history, std::uint64_t seed = 1) {
  FakeLab lab(history, seed);
  auto comparison = lab.start<Comparison>(std::size_t{2}, {.seed = seed});
  lab.finish(comparison);
  return comparison.result();
}

FakeHistory self_tuning(std::size_t commits, double gap = 1.05) {
  FakeHistory history(commits, quiet_kernel());
  history.tuned_factor = gap;
  history.build_seconds = 2;
  return history;
}

TEST(BuildLevels, TwoSpeedsBlameNobodyAndAreLearnt) {
  for (const double gap : {1.05, 1.12}) {
    int learnt = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const FakeHistory history = self_tuning(32, gap);
      const Conclusion conclusion = FakeLab(history, seed).search();
      EXPECT_THAT(conclusion.findings, IsEmpty()) << seed;
      if (conclusion.outcome == Outcome::no_change) continue;
      // Two pairs that err opposite ways differ by twice the gap.
      EXPECT_NEAR(conclusion.build_spreads.at(0) / std::log(gap), 1.5, 0.6);
      ++learnt;
    }
    EXPECT_GE(learnt, 5);
  }
}

TEST(BuildLevels, TwoSpeedsFailNoComparison) {
  const FakeHistory history = self_tuning(1);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    EXPECT_THAT(compare_ends(history, seed).cases.at(0).verdict,
                testing::AnyOf(Verdict::same, Verdict::unsure));
  }
}

TEST(BuildLevels, WhatEarlierJobsLearntGuardsDearBuildsAndLargerSteps) {
  FakeHistory history = self_tuning(32, 1.25);
  history.build_seconds = 1000;
  history.cases[0].measured.build_spread = std::log(1.25);
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    EXPECT_THAT(FakeLab(history, seed).search().findings, IsEmpty()) << seed;
}

TEST(BuildLevels, TheSmallerTheStepTheMoreFreshPairsItGets) {
  for (const auto& [factor, builds] : {std::pair{1.2, 6}, {1.1, 8}, {1.05, 10}}) {
    const auto history = FakeHistory(16, quiet_kernel()).step_at(5, factor);
    FakeLab lab(history, 1);
    EXPECT_THAT(lab.search().findings, ElementsAre(Suspects(5)));
    EXPECT_EQ(lab.builds, builds) << factor;
  }
}

TEST(BuildLevels, PairsThatAllAgreeUnlearnASpread) {
  auto history = FakeHistory(16, quiet_kernel()).step_at(5, 1.1);
  history.cases[0].measured.build_spread = 0.05;
  const Conclusion conclusion = search(history);
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(5)));
  EXPECT_EQ(conclusion.build_spreads.at(0), 0);
}

TEST(KeptBuilds, OneFromBeforeAChangeOfTheMachineBlamesNobody) {
  auto history = FakeHistory(8, quiet_kernel()).step_at(8, 1.3);
  history.stale = {{0, 8}, {8, 7}};  // so the first builds show a speed-up at commit 1
  FakeLab lab(history, 1);
  lab.cache = {0};
  const Conclusion conclusion = lab.search();
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(8)));
  EXPECT_THAT(conclusion.caveats, Contains(OfKind(Caveat::stale_build)));
}

TEST(Tails, AChangeThatLeavesTheMedianAloneIsFoundByTheMean) {
  FakeHistory history(32, quiet_kernel());
  history.tail_from = 21;
  const Conclusion conclusion = search(history);
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(21)));
  const Change& change = conclusion.findings[0].cases.at(0);
  EXPECT_TRUE(change.of_means);
  EXPECT_NEAR(change.ratio.value(), 1.8, 0.02);
}

TEST(Tails, OneThatBothEndsHaveIsNoChange) {
  FakeHistory history(1, quiet_kernel());
  history.tail_from = 0;
  EXPECT_EQ(search(history).outcome, Outcome::no_change);
  history.tail_from = 1;
  EXPECT_EQ(compare_ends(history).cases.at(0).verdict, Verdict::slower);
}

TEST(SlowRuns, MoreOfThemIsSeldomCalledNoChange) {
  FakeHistory history(1, quiet_kernel());
  history.slow_runs = {{0, 0.1}, {1, 0.4}};
  int told = 0;
  int stopped = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    told += testing::Matches(Contains(OfKind(Caveat::slow_runs)))(FakeLab(history, seed).search().caveats);
    stopped += !compare_ends(history, seed).suspicious.empty();
  }
  EXPECT_GE(told, 32);
  EXPECT_GE(stopped, 32);
}

TEST(SlowRuns, AsManyAsBeforeIsNoChange) {
  FakeHistory history(1, quiet_kernel());
  history.slow_runs = {{0, 0.2}};
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    EXPECT_EQ(FakeLab(history, seed).search().outcome, Outcome::no_change) << seed;
}

TEST(FailingCases, TheCommitAtWhichOneStartsToFailIsFound) {
  FakeHistory history(32, quiet_kernel());
  history.cases.push_back(history.cases[0]);
  history.fails_from = 13;
  const Conclusion conclusion = search(history);
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(13)));
  EXPECT_THAT(conclusion.findings[0].cases, ElementsAre(OfCase(1)));
  EXPECT_EQ(conclusion.findings[0].cases[0].after, std::nullopt);
}

}  // namespace
}  // namespace culprit::bisect::simulation

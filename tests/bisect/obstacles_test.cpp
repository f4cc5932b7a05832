// What the search does about merges, and about builds and runs that fail or mislead.
#include <gmock/gmock.h>

#include "matchers.hpp"
#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using Kind = Caveat::Kind;

FakeHistory history_of(const std::vector<std::vector<NodeId>>& parents, NodeId good = 0) {
  FakeHistory history(parents.size() - 1, quiet_kernel());
  for (NodeId node = 0; node < parents.size(); ++node) history.graph.nodes[node].parents = parents[node];
  history.graph.good = good;
  return history;
}

// 0 - 1 - 2 - 3 - 7 - 8
//      `- 4 - 5 - 6'
FakeHistory one_merge() { return history_of({{}, {0}, {1}, {2}, {1}, {4}, {5}, {3, 6}, {7}}); }

TEST(Merges, EveryCommitCanBeFoundAndSoCanTheMergeItself) {
  for (NodeId node = 1; node <= 8; ++node) {
    EXPECT_THAT(search(one_merge().step_at(node, 1.2)).findings, ElementsAre(Suspects(node)));
  }
}

TEST(Merges, AMergeOfTwoSlowBranchesIsInnocent) {
  EXPECT_THAT(search(one_merge().step_at(3, 1.2).step_at(6, 1.2)).findings,
              ElementsAre(Suspects(3), Suspects(6)));
}

TEST(Merges, AMergeThatAddsToASlowBranchIsGuiltyToo) {
  EXPECT_THAT(search(one_merge().step_at(5, 1.2).step_at(7, 1.2)).findings,
              ElementsAre(Suspects(5), Suspects(7)));
}

TEST(Merges, ABranchThatForkedBeforeAnOldFixIsNotBlamedForLackingIt) {
  auto history = history_of({{}, {0}, {1}, {2}, {0}, {4}, {5}, {6}, {3, 7}, {8}, {9}}, 1);
  const Conclusion conclusion = search(history.step_at(1, 1 / 1.2).step_at(10, 1.2));
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(10)));
  EXPECT_EQ(conclusion.outcome, Outcome::found);
}

TEST(Merges, AFixOnTheGoodEndsOwnBranchBlamesNobody) {
  const auto history = history_of({{}, {0}, {0}, {2}, {3}, {4}, {5}}, 1).step_at(1, 0.8);
  FakeLab lab(history, 1);
  const Conclusion conclusion = lab.search();
  EXPECT_THAT(conclusion.findings, IsEmpty());
  EXPECT_THAT(conclusion.caveats, ElementsAre(OfKind(Kind::before_good_end)));
  EXPECT_EQ(lab.builds, 3);
}

TEST(Failures, ABrokenParentWidensTheAnswerToTwoSuspects) {
  auto history = FakeHistory(64, quiet_kernel()).step_at(41, 1.2);
  history.broken = {32, 40};
  const Conclusion conclusion = search(history);
  EXPECT_EQ(conclusion.outcome, Outcome::narrowed);
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(40, 41)));
}

TEST(Failures, SkippedAndCrashingCommitsStaySuspects) {
  auto history = FakeHistory(32, quiet_kernel()).step_at(16, 1.2);
  history.graph.nodes[15].skipped = true;
  history.crashing = {16, 17};
  EXPECT_THAT(search(history).findings, ElementsAre(Suspects(15, 16, 17, 18)));
}

TEST(Failures, TheEdgesOfALongBrokenStretchAreFoundWithoutBuildingAllOfIt) {
  auto history = FakeHistory(400, quiet_kernel()).step_at(200, 1.2);
  for (NodeId node = 100; node < 300; ++node) history.broken.insert(node);
  FakeLab lab(history, 1);
  EXPECT_EQ(grade(history, lab.search()), Grade::right);
  EXPECT_LT(lab.builds, 60);
}

TEST(Failures, RunsThatSometimesCrashAreRetried) {
  auto history = FakeHistory(64, quiet_kernel()).step_at(23, 1.2);
  history.crash_rate = 0.4;
  const Conclusion conclusion = search(history);
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(23)));
  EXPECT_THAT(conclusion.caveats, ElementsAre(OfKind(Kind::crashes)));
}

TEST(Failures, ARunThatAlwaysTimesOutCountsAsSlow) {
  FakeHistory history(8, quiet_kernel());
  history.timing_out = {6, 7, 8};
  const Conclusion conclusion = search(history);
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(6)));
  EXPECT_TRUE(conclusion.findings[0].regression);
  EXPECT_EQ(conclusion.findings[0].cases.at(0).after, std::nullopt);
}

TEST(Failures, AnEndThatCannotBeMeasuredEndsTheSearch) {
  FakeHistory history(8);
  history.timing_out = {0, 8};
  EXPECT_EQ(search(history).broken_end.value().kind, BrokenEnd::Kind::times_out);
  history.crashing = {8};
  EXPECT_EQ(search(history).broken_end.value().kind, BrokenEnd::Kind::crashes);
  history.broken = {0};
  EXPECT_EQ(search(history).broken_end.value().kind, BrokenEnd::Kind::does_not_build);
}

TEST(Failures, ACaseThatOnlyTheBadEndHasIsACaveat) {
  FakeHistory history(8);
  history.cases.push_back({.appears = 4});
  const Conclusion conclusion = search(history);
  EXPECT_EQ(conclusion.outcome, Outcome::no_change);
  EXPECT_THAT(conclusion.caveats, ElementsAre(OfKind(Kind::only_after)));
}

TEST(Deceptions, AFirstRunThatLooksJustLikeTheStepCostsNoBuild) {
  auto history = FakeHistory(64, quiet_kernel()).step_at(50, 1.1);
  history.first_run_factor = 1.1;
  FakeLab lab(history, 1);
  EXPECT_THAT(lab.search().findings, ElementsAre(Suspects(50)));
  EXPECT_EQ(lab.cache.size(), 8);
  EXPECT_EQ(lab.builds, 10);
}

TEST(Deceptions, TheSearchBacksUpWhenTheMachineSlowsBetweenTwoLoneRuns) {
  auto history = FakeHistory(64, quiet_kernel()).step_at(60, 1.1);
  history.run_seconds = 600;
  history.drift = 1.1;
  for (int run = 5; run < 10; ++run) {
    history.drift_at = 600.0 * run;
    EXPECT_THAT(search(history).findings, ElementsAre(Suspects(60))) << run;
  }
}

TEST(Deceptions, ASmallStepIsConfirmedOnFreshBuilds) {
  const auto history = FakeHistory(16, quiet_kernel()).step_at(5, 1.03);
  FakeLab lab(history, 1);
  EXPECT_THAT(lab.search().findings, ElementsAre(Suspects(5)));
  EXPECT_EQ(lab.builds, lab.cache.size() + 4);
}

TEST(Deceptions, EndsThatDifferByNearlyTheThresholdAreBuiltAgain) {
  const auto history = FakeHistory(16, bell_curve(0.001, 1)).step_at(5, 1.015);
  FakeLab lab(history, 1);
  EXPECT_EQ(lab.search().outcome, Outcome::no_change);
  EXPECT_EQ(lab.builds, 4);
}

TEST(Deceptions, BuildsThatDifferByLuckAloneBlameNobody) {
  FakeHistory history(16, quiet_kernel(), 0.005);
  history.offset_deviation = 0.01;
  for (std::uint64_t seed = 0; seed < 6; ++seed)
    EXPECT_THAT(FakeLab(history, seed).search().findings, IsEmpty());
}

TEST(Deceptions, OffsetsThatAddUpBesideAStepLeaveItFound) {
  auto history = FakeHistory(64).step_at(13, 1.33);
  history.offset_deviation = 0.005;
  for (std::uint64_t seed = 0; seed < 200; ++seed)
    EXPECT_EQ(grade(history, FakeLab(history, seed).search()), Grade::right) << seed;
}

TEST(Deceptions, TwoHugeStepsThatNearlyCancelDoNotMakeAThirdLookLikeAnOffset) {
  const auto history = FakeHistory(64).step_at(19, 0.26).step_at(22, 3.95).step_at(25, 1.21);
  EXPECT_THAT(search(history).findings, testing::Contains(Suspects(25)));
}

TEST(Deceptions, AStaleIncrementalBuildDoesNotMoveTheBlame) {
  auto history = FakeHistory(16, quiet_kernel()).step_at(6, 1.2);
  history.stale = {{6, 5}, {7, 5}, {8, 5}};
  const Conclusion conclusion = search(history, {.first_builds_may_be_stale = true});
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(6)));
  EXPECT_THAT(conclusion.caveats, Contains(OfKind(Kind::stale_build)));
}

TEST(Deceptions, AStaleBadEndDoesNotHideTheChange) {
  auto history = FakeHistory(16, quiet_kernel()).step_at(6, 1.2);
  history.stale = {{16, 0}};
  EXPECT_THAT(search(history, {.first_builds_may_be_stale = true}).findings, ElementsAre(Suspects(6)));
}

}  // namespace
}  // namespace culprit::bisect::simulation

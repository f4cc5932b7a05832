// What the search finds in a straight history.
#include <gmock/gmock.h>

#include "matchers.hpp"
#include "simulation/lab.hpp"
#include "simulation/scenarios.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Optional;

TEST(Search, NamesTheCommitThatMadeAQuietKernelSlowerWithTheFewestBuilds) {
  const auto history = FakeHistory(64, quiet_kernel()).step_at(41, 1.07);
  FakeLab lab(history, 7);
  const Conclusion conclusion = lab.search();
  EXPECT_EQ(conclusion.outcome, Outcome::found);
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(41)));
  EXPECT_GE(conclusion.findings[0].confidence, 0.99);
  const Change& change = conclusion.findings[0].cases.at(0);
  EXPECT_THAT(change.ratio, Optional(DoubleNear(1.07, 0.01)));
  EXPECT_THAT(change.interval, Optional(Holds(1.07)));
  EXPECT_EQ(conclusion.cases.at(0).verdict, Verdict::slower);
  EXPECT_THAT(conclusion.unexplained, IsEmpty());
  EXPECT_THAT(conclusion.caveats, IsEmpty());
  EXPECT_EQ(lab.builds, 10);  // the ends, six halvings and one fresh pair
}

TEST(Search, FindsTheFirstCommitTheLastOneAndTheOnlyOne) {
  EXPECT_THAT(search(FakeHistory(16, quiet_kernel()).step_at(1, 1.1)).findings, ElementsAre(Suspects(1)));
  EXPECT_THAT(search(FakeHistory(16, quiet_kernel()).step_at(16, 1.1)).findings, ElementsAre(Suspects(16)));
  EXPECT_THAT(search(FakeHistory(1, quiet_kernel()).step_at(1, 1.1)).findings, ElementsAre(Suspects(1)));
}

TEST(Search, GetsEachScenarioOfTheBenchmarkRight) {
  for (const Scenario& scenario : scenarios()) {
    const FakeHistory history = scenario.make(1);
    const Grade got = grade(history, search(history));
    // Builds that differ by the threshold may leave no answer to be had, and slow runs are not searched for.
    const bool may_be_unsure =
        history.offset_deviation > 0 || history.tuned_factor > 1 || !history.slow_runs.empty();
    EXPECT_TRUE(got == Grade::right || (got == Grade::unsure && may_be_unsure)) << scenario.name;
  }
}

TEST(Search, AStepUnderTheThresholdIsNoChange) {
  const auto history = FakeHistory(64, quiet_kernel(), 0.05).step_at(20, 1.02);
  FakeLab lab(history, 1);
  EXPECT_EQ(lab.search().outcome, Outcome::no_change);
  EXPECT_EQ(lab.builds, 2);
}

TEST(Search, NoiseFarAboveTheThresholdIsInconclusive) {
  const Conclusion conclusion = search(FakeHistory(64, bell_curve(0.3, 1), 0.01));
  EXPECT_EQ(conclusion.outcome, Outcome::inconclusive);
  EXPECT_THAT(conclusion.caveats, ElementsAre(OfKind(Caveat::too_noisy)));
}

TEST(Search, AFallInARateIsARegression) {
  auto history = FakeHistory(32, quiet_kernel()).step_at(9, 0.8);
  history.cases[0].measured.higher_is_better = true;
  const ProvenClaim finding = search(history).findings.at(0);
  EXPECT_TRUE(finding.regression);
  EXPECT_EQ(finding.cases.at(0).verdict, Verdict::slower);
  EXPECT_THAT(finding.cases.at(0).interval, Optional(Holds(0.8)));
}

TEST(Search, APartialFixIsAFindingOfItsOwn) {
  const Conclusion conclusion = search(FakeHistory(64, quiet_kernel()).step_at(10, 2).step_at(50, 0.55));
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(10), Suspects(50)));
  EXPECT_TRUE(conclusion.findings[0].regression);
  EXPECT_FALSE(conclusion.findings[1].regression);
}

TEST(Search, FindsASmallStepRightBesideAHugeOne) {
  EXPECT_THAT(search(FakeHistory(64, quiet_kernel()).step_at(30, 500).step_at(31, 1.06)).findings,
              ElementsAre(Suspects(30), Suspects(31)));
}

TEST(Search, AStepThatTheNoiseHidesBesideAHugeOneIsMostlyFoundOrLeftUnexplained) {
  const auto history = FakeHistory(64, recorded("quiet", "small_copies")).step_at(20, 10).step_at(45, 1.1);
  int told = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Conclusion conclusion = FakeLab(history, seed).search();
    told += conclusion.findings.size() == 2 || !conclusion.unexplained.empty() ? 1 : 0;
  }
  EXPECT_GE(told, 32);
}

TEST(Search, ANeighboursTinyChangeIsNotBlamed) {
  EXPECT_THAT(search(FakeHistory(64, bell_curve(0.0005, 1)).step_at(30, 1.004).step_at(31, 1.1)).findings,
              ElementsAre(Suspects(31)));
}

TEST(Search, OneFindingHoldsAllItsCasesAndOnlyTheirWorkloadsAreRunAgain) {
  FakeHistory history(32, quiet_kernel());
  history.cases.resize(4, history.cases[0]);
  history.cases[2].measured.workload = 1;
  history.cases[3].measured.workload = 2;
  history.step_at(12, 1.2, 0).step_at(12, 1.1, 2);
  FakeLab lab(history, 1);
  auto job = lab.start<Search>(history.graph, {});
  do {
    const NextStep step = job.next();
    const auto* round = std::get_if<PlannedRound>(&step);
    if (round != nullptr && round->phase != Phase::reproduce) {
      EXPECT_THAT(round->cases, ElementsAre(testing::AnyOf(0, 2)));
    }
  } while (lab.advance(job));
  ASSERT_THAT(job.conclusion().findings, ElementsAre(Suspects(12)));
  EXPECT_THAT(job.conclusion().findings[0].cases, ElementsAre(OfCase(0), OfCase(2)));
}

TEST(Search, ASlowCreepBlamesNobodyAndComesWithItsProfile) {
  FakeHistory history(128, quiet_kernel());
  for (NodeId node = 1; node <= 128; ++node) history.step_at(node, 1.001);
  const Conclusion conclusion = search(history);
  EXPECT_EQ(conclusion.outcome, Outcome::inconclusive);
  EXPECT_THAT(conclusion.findings, IsEmpty());
  EXPECT_THAT(conclusion.unexplained.at(0).interval, Optional(Holds(std::pow(1.001, 128))));
  ASSERT_GE(conclusion.creeps.at(0).profile.size(), 5);
  for (const auto [node, ratio] : conclusion.creeps[0].profile)
    EXPECT_NEAR(ratio, std::pow(1.001, node), 0.015);
}

TEST(Search, ACreepOverAFewCommitsIsACreepToo) {
  for (const std::size_t commits : {8, 12, 20}) {
    FakeHistory history(commits, quiet_kernel());
    for (NodeId node = 1; node <= commits; ++node) history.step_at(node, 1.012);
    const Conclusion conclusion = search(history);
    EXPECT_THAT(conclusion.findings, IsEmpty());
    EXPECT_EQ(conclusion.creeps.size(), 1) << commits;
  }
}

TEST(Search, StepsThatReachTheThresholdOnlyTogetherAreAChangeWithNoCulprit) {
  FakeHistory history(8);
  for (NodeId node = 2; node <= 8; node += 2) history.step_at(node, 1.005);
  const Conclusion conclusion = search(history);
  EXPECT_THAT(conclusion.findings, IsEmpty());
  EXPECT_EQ(conclusion.unexplained.at(0).verdict, Verdict::slower);
}

TEST(Search, AStepInsideACreepIsFoundAndTheRestIsUnexplained) {
  FakeHistory history(128, quiet_kernel());
  for (NodeId node = 1; node <= 128; ++node) history.step_at(node, node == 77 ? 1.2 : 1.001);
  const Conclusion conclusion = search(history);
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(77)));
  EXPECT_THAT(conclusion.unexplained.at(0).interval, Optional(Holds(std::pow(1.001, 127))));
}

TEST(Search, ManyRealStepsAreNotMistakenForACreep) {
  FakeHistory history(128, quiet_kernel());
  for (NodeId node = 5; node < 128; node += 19) history.step_at(node, 1.1);
  EXPECT_EQ(grade(history, search(history)), Grade::right);
}

TEST(Search, AnExactCountNeedsNextToNoRuns) {
  auto history = FakeHistory(256).step_at(100, 1.5);
  history.cases[0].value = 6;
  FakeLab lab(history, 1);
  const Change change = lab.search().findings.at(0).cases.at(0);
  EXPECT_EQ(change.before, 6);
  EXPECT_EQ(change.after, 9);
  EXPECT_LE(lab.runs, 2 * lab.builds);
}

TEST(Search, ARiseFromZeroHasNoRatio) {
  FakeHistory history(32);
  history.cases[0].value = 0;
  EXPECT_EQ(search(history).outcome, Outcome::no_change);
  history.steps = {{.node = 7, .extra = 3}};
  const Conclusion conclusion = search(history);
  ASSERT_THAT(conclusion.findings, ElementsAre(Suspects(7)));
  EXPECT_EQ(conclusion.findings[0].cases.at(0).after, 3);
  EXPECT_EQ(conclusion.findings[0].cases.at(0).ratio, std::nullopt);
}

TEST(Search, AStepOfExactlyTheThresholdCounts) {
  EXPECT_THAT(search(FakeHistory(8, {1}, 0.05).step_at(3, 1.05)).findings, ElementsAre(Suspects(3)));
}

TEST(Search, RefusesAGraphOrARecordThatBreaksTheRules) {
  EXPECT_THROW(Search(Graph::chain(1), {}, 1), std::invalid_argument);
  EXPECT_THROW(Search({.nodes = {{}, {.parents = {1}}}}, {}, 1), std::invalid_argument);
  EXPECT_THROW(Search(Graph::chain(2), {.confidence = 1}, 1), std::invalid_argument);
  Search job(Graph::chain(2), {}, 1);
  EXPECT_THROW(job.record(BuildRecord{.build = {2}}), std::invalid_argument);
  EXPECT_THROW(job.record(RoundRecord{.runs = {{.readings = {{0, {1}}}}}}), std::invalid_argument);
}

}  // namespace
}  // namespace culprit::bisect::simulation

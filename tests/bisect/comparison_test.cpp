#include "bisect/comparison.hpp"

#include <gmock/gmock.h>

#include "bisect/sensitivity.hpp"
#include "matchers.hpp"
#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Comparison compare(const FakeHistory& history, FakeLab& lab, const Policy& policy = {}) {
  auto comparison = lab.start<Comparison>(history.graph.nodes.size(), policy);
  lab.finish(comparison);
  return comparison;
}

Compared compare(const FakeHistory& history, const Policy& policy = {}) {
  FakeLab lab(history, policy.seed);
  return compare(history, lab, policy).result();
}

std::vector<Verdict> verdicts(const Compared& compared) {
  std::vector<Verdict> all;
  for (const Change& change : compared.cases) all.push_back(change.verdict);
  return all;
}

TEST(Comparison, GivesEachCaseItsVerdictWithinABoundedNumberOfRuns) {
  FakeHistory history(1, quiet_kernel());
  history.cases.resize(3, history.cases[0]);
  history.cases.push_back({.noise = bell_curve(0.5, 1)});
  history.step_at(1, 1.1, 1).step_at(1, 0.9, 2);
  FakeLab lab(history, 1);
  const Compared compared = compare(history, lab).result();
  EXPECT_THAT(verdicts(compared),
              ElementsAre(Verdict::same, Verdict::slower, Verdict::faster, Verdict::unsure));
  EXPECT_THAT(compared.cases[1].interval, testing::Optional(Holds(1.1)));
  EXPECT_GT(compared.cases[0].interval.value().low, 0.98);
  EXPECT_LT(compared.cases[0].interval.value().high, 1.02);
  EXPECT_THAT(compared.suspicious, IsEmpty());
  EXPECT_THAT(compared.caveats, ElementsAre(OfKind(Caveat::too_noisy)));
  EXPECT_EQ(lab.builds, 4);
  EXPECT_LE(lab.runs, 140);
}

TEST(Comparison, ComparesSeveralRevisionsWithTheFirstEvenIfOneIsBroken) {
  auto history = FakeHistory(3, quiet_kernel()).step_at(3, 1.2);
  history.broken = {2};
  FakeLab lab(history, 1);
  const Comparison comparison = compare(history, lab);
  EXPECT_THAT(verdicts(comparison.result(1)), ElementsAre(Verdict::same));
  EXPECT_EQ(comparison.result(2).broken_end.value().node, 2);
  EXPECT_THAT(verdicts(comparison.result(3)), ElementsAre(Verdict::slower));
}

TEST(Comparison, ALargeNoisySuiteWithNoChangeRaisesNoAlarm) {
  FakeHistory history(1, recorded("neighbour", "launch_chain"));
  history.cases.resize(100, history.cases[0]);
  history.run_seconds = 4;
  EXPECT_THAT(verdicts(compare(history)), testing::Each(Verdict::unsure));
}

TEST(Comparison, ASmallChangeNeedsFreshBuilds) {
  const auto history = FakeHistory(1, quiet_kernel()).step_at(1, 1.03);
  FakeLab lab(history, 1);
  EXPECT_THAT(verdicts(compare(history, lab).result()), ElementsAre(Verdict::slower));
  EXPECT_GE(lab.builds, 4);
}

TEST(Comparison, BuildsOffsetsAreNoChange) {
  FakeHistory history(1, quiet_kernel(), 0.005);
  history.offset_deviation = 0.005;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(verdicts(compare(history, {.seed = seed})),
                ElementsAre(testing::AnyOf(Verdict::same, Verdict::unsure)));
  }
}

TEST(Comparison, AStaleIncrementalBuildIsNoRegression) {
  auto history = FakeHistory(1, quiet_kernel()).step_at(1, 1.2);
  history.stale = {{0, 1}, {1, 0}};
  EXPECT_THAT(verdicts(compare(history, {.first_builds_may_be_stale = true})), ElementsAre(Verdict::slower));
}

TEST(Comparison, EqualCountsTakeSixRuns) {
  const FakeHistory history(1);
  FakeLab lab(history, 1);
  EXPECT_THAT(verdicts(compare(history, lab).result()), ElementsAre(Verdict::same));
  EXPECT_EQ(lab.runs, 6);
}

TEST(Comparison, ABudgetLeavesAPlainSlowdownSuspicious) {
  const Compared compared = compare(FakeHistory(1, quiet_kernel()).step_at(1, 1.03), {.budget_seconds = 90});
  EXPECT_THAT(compared.suspicious, ElementsAre(0));
  EXPECT_THAT(compared.caveats, testing::Contains(OfKind(Caveat::budget_spent)));
}

TEST(Sensitivity, AComparisonShowsTheSmallestChangeThatWasPromised) {
  const Trace noise = bell_curve(0.05, 1);
  const Sensitivity promised = sensitivity(std::span(noise).first(100), 0.02, 0.99, 1).value();
  EXPECT_NEAR(promised.noise, 0.05, 0.01);
  auto history =
      FakeHistory(1, bell_curve(0.15, 1), 0.01).step_at(1, std::pow(1 + promised.smallest_change, 3));
  history.run_seconds = 0.01;
  int shown = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    if (verdicts(compare(history, {.seed = seed})).at(0) == Verdict::slower) ++shown;
  }
  EXPECT_GE(shown, 15);
}

TEST(Sensitivity, ACountShowsAnyChangeAndTwoRunsShowNothing) {
  EXPECT_EQ(sensitivity(std::vector<double>(5, 7), 0.02, 0.99, 1).value().smallest_change, 0);
  EXPECT_FALSE(sensitivity(std::vector<double>{1, 2}, 0.02, 0.99, 1));
}

}  // namespace
}  // namespace culprit::bisect::simulation

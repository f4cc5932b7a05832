// What the search spends, and how it stops and goes on.
#include <algorithm>

#include <gmock/gmock.h>

#include "matchers.hpp"
#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {
namespace {

using testing::Contains;
using testing::ElementsAre;

std::size_t runs_in(const FakeLab& lab, Phase phase) {
  std::size_t runs = 0;
  for (const auto& record : lab.journal) {
    const auto* round = std::get_if<RoundRecord>(&record);
    if (round != nullptr && round->phase == phase) runs += round->runs.size();
  }
  return runs;
}

TEST(Cost, EightBuildsAtOnceTakeThreeBatchesFor256Commits) {
  auto history = FakeHistory(256, quiet_kernel()).step_at(99, 1.2);
  history.build_seconds = 1000;
  FakeLab lab(history, 1);
  EXPECT_THAT(lab.search({.parallel_builds = 8}).findings, ElementsAre(Suspects(99)));
  EXPECT_LT(lab.seconds, 3100);
}

TEST(Cost, ManyBuildsAtOnceLeaveAPlainStepFewRuns) {
  const auto history = FakeHistory(60, quiet_kernel()).step_at(39, 1.3);
  FakeLab lab(history, 1);
  EXPECT_THAT(lab.search({.parallel_builds = 64}).findings, ElementsAre(Suspects(39)));
  EXPECT_EQ(runs_in(lab, Phase::reproduce), 4);
  EXPECT_LE(lab.runs, 26);
}

TEST(Cost, NothingIsBuiltAheadBesideEndsThatAreBuiltAlready) {
  const FakeHistory history(64, quiet_kernel());
  FakeLab first(history, 1);
  EXPECT_EQ(first.search().outcome, Outcome::no_change);
  FakeLab again(history, 2);
  again.cache = first.cache;
  EXPECT_EQ(again.search({.parallel_builds = 8}).outcome, Outcome::no_change);
  EXPECT_EQ(again.builds, 0);
}

TEST(Cost, TheSameBisectionAgainBuildsNothing) {
  const auto history = FakeHistory(200, recorded("quiet", "small_copies")).step_at(77, 1.4);
  for (const std::size_t at_once : {1, 8}) {
    FakeLab first(history, 1);
    ASSERT_THAT(first.search({.parallel_builds = at_once}).findings, ElementsAre(Suspects(77)));
    FakeLab again(history, 2);
    again.cache = first.cache;
    EXPECT_THAT(again.search({.parallel_builds = at_once}).findings, ElementsAre(Suspects(77)));
    EXPECT_EQ(again.builds, 0);
  }
}

TEST(Cost, RunsOfTenMinutesLocateWithOneRunACommit) {
  auto history = FakeHistory(256, quiet_kernel()).step_at(99, 1.3);
  history.run_seconds = 600;
  FakeLab lab(history, 1);
  EXPECT_THAT(lab.search().findings, ElementsAre(Suspects(99)));
  EXPECT_EQ(runs_in(lab, Phase::locate), 8);
  EXPECT_LE(lab.runs, 24);
}

TEST(Cost, AGoodHintSavesBuildsAndAWrongOneCostsAFew) {
  auto history = FakeHistory(256, quiet_kernel()).step_at(99, 1.2);
  history.graph.nodes[99].prior = 1e9;
  FakeLab helped(history, 1);
  EXPECT_THAT(helped.search().findings, ElementsAre(Suspects(99)));
  EXPECT_EQ(helped.builds, 4);
  history.steps[0].node = 180;
  FakeLab misled(history, 1);
  EXPECT_THAT(misled.search().findings, ElementsAre(Suspects(180)));
  EXPECT_LE(misled.builds, 12);
}

TEST(Budget, EndsWithProvenSuspectsAndALargerOneGoesOn) {
  const auto history = FakeHistory(256, quiet_kernel()).step_at(99, 1.2);
  FakeLab lab(history, 1);
  const Conclusion cut = lab.search({.budget_seconds = 200});
  EXPECT_LE(lab.seconds, 200);
  EXPECT_EQ(cut.outcome, Outcome::narrowed);
  EXPECT_THAT(cut.findings.at(0).suspects, testing::AllOf(Contains(99), testing::SizeIs(32)));
  EXPECT_THAT(cut.caveats, ElementsAre(OfKind(Caveat::budget_spent)));

  auto resumed = lab.resume<Search>(history.graph, {.budget_seconds = 1000});
  lab.finish(resumed);
  EXPECT_THAT(resumed.conclusion().findings, ElementsAre(Suspects(99)));
  EXPECT_EQ(lab.builds, 10);
}

TEST(Budget, OfLessThanABuildGetsToTheCulpritByResuming) {
  const auto history = FakeHistory(32, quiet_kernel()).step_at(20, 1.2);
  FakeLab lab(history, 1);
  Conclusion conclusion = lab.search({.budget_seconds = 20});
  for (int resumes = 0; resumes < 30 && conclusion.outcome != Outcome::found; ++resumes) {
    const auto rounds = std::ranges::count_if(
        lab.journal, [](const auto& record) { return std::holds_alternative<RoundRecord>(record); });
    auto resumed =
        lab.resume<Search>(history.graph, {.budget_seconds = lab.seconds + 20, .resumed_at_round = rounds});
    lab.finish(resumed);
    conclusion = resumed.conclusion();
  }
  EXPECT_THAT(conclusion.findings, ElementsAre(Suspects(20)));
}

TEST(Budget, ABlockIsShortenedToFitAndNobodyIsSuspectedBeforeTheFirstBuildInside) {
  auto history = FakeHistory(16, bell_curve(0.05, 1)).step_at(9, 2.2);
  history.run_seconds = 9;
  FakeLab lab(history, 1);
  const Conclusion cut = lab.search({.parallel_builds = 2, .budget_seconds = 115});
  EXPECT_THAT(lab.seconds, testing::AllOf(testing::Gt(95), testing::Le(115)));
  EXPECT_THAT(cut.caveats, ElementsAre(OfKind(Caveat::budget_spent)));
}

TEST(Budget, BuildsThatNeverRanNarrowNothingDown) {
  auto history = FakeHistory(16, quiet_kernel()).step_at(9, 2.2);
  history.run_seconds = 9;
  FakeLab lab(history, 1);
  const Conclusion cut = lab.search({.parallel_builds = 4, .budget_seconds = 70});
  ASSERT_EQ(lab.builds, 4);
  ASSERT_EQ(runs_in(lab, Phase::locate), 0);
  ASSERT_THAT(cut.unexplained, testing::SizeIs(1));
  EXPECT_THAT(cut.caveats, ElementsAre(OfKind(Caveat::budget_spent)));
}

TEST(Budget, TooSmallToCompareTheEndsIsInconclusive) {
  const Conclusion conclusion = search(FakeHistory(8), {.budget_seconds = 10});
  EXPECT_EQ(conclusion.outcome, Outcome::inconclusive);
  EXPECT_THAT(conclusion.caveats, ElementsAre(OfKind(Caveat::budget_spent)));
}

TEST(Progress, TheSuspectsShrinkAroundTheCulprit) {
  const auto history = FakeHistory(16).step_at(11, 1.5);
  FakeLab lab(history, 1);
  auto job = lab.start<Search>(history.graph, {});
  std::set<std::size_t> counts;
  do {
    EXPECT_THAT(job.progress().suspects, Contains(11));
    counts.insert(job.progress().suspects.size());
  } while (lab.advance(job));
  EXPECT_THAT(counts, ElementsAre(1, 2, 4, 8, 16));
  for (const Progress::Measured& measured : job.progress().measured) {
    EXPECT_NEAR(measured.ratio.value(), measured.node < 11 ? 1 : 1.5, 1e-6);
    EXPECT_EQ(measured.standing == Progress::Standing::changed, measured.node >= 11);
  }
}

}  // namespace
}  // namespace culprit::bisect::simulation

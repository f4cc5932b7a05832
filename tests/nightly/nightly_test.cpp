// `culprit nightly` when things go wrong: a regression is told exactly once, whatever comes between.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fake_nights.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Nightly : public test::FakeNights {
 protected:
  void SetUp() override { ASSERT_EQ(night().code, 0); }

  void slow_down_and_hear_of_it() {
    slow_down();
    ASSERT_EQ(night().code, 1);
    ASSERT_THAT(told(), ElementsAre("regression"));
  }

  void expect_one_regression(const std::string& culprit) {
    const auto done = night();
    EXPECT_EQ(done.code, 1) << done.err;
    ASSERT_EQ(done.findings.size(), 1U);
    EXPECT_EQ(done.findings.front().commit(), culprit);
    EXPECT_THAT(told(), ElementsAre("regression"));
    expect_quiet();
  }

  void prune() const { repository.git("reflog expire --expire=now --all && git gc -q --prune=now"); }
};

TEST_F(Nightly, ABudgetThatEndsInTheSearchGoesOnNextNight) {
  const auto culprit = slow_down();
  hook = [&](const std::string& commit, process::Result&) {
    lab.now += Seconds(commit == culprit ? 3600 : 0);
  };
  const auto cut_short = night(Seconds(3600));
  EXPECT_EQ(cut_short.code, 3);
  EXPECT_FALSE(cut_short.finished);
  EXPECT_THAT(told(), IsEmpty());

  const auto second_culprit = slow_down("staging", "copy");
  hook = {};
  const auto next = night();
  EXPECT_EQ(next.code, 1);
  ASSERT_EQ(next.findings.size(), 2U);
  EXPECT_EQ(next.findings[0].commit(), culprit);
  EXPECT_EQ(next.findings[1].commit(), second_culprit);
  EXPECT_THAT(told(), ElementsAre("regression", "regression"));
  expect_quiet();
}

TEST_F(Nightly, ABudgetThatIsLessThanABuildStillGetsOnAndWarns) {
  const Seconds budget = lab.build_time / 1.1;
  const auto culprit = commit_part("tile", "attention", 1.2);
  commit_harmless(1);
  int nights = 1;
  for (auto done = night(budget); done.code != 1; done = night(budget)) {
    ASSERT_EQ(done.code, 3) << done.err;
    EXPECT_EQ(done.err.find("falling behind") != std::string::npos, nights >= 3);
    ASSERT_LT(++nights, 20);
  }
  EXPECT_EQ(alerts().at(0).commit, culprit);
}

TEST_F(Nightly, AHeadThatKeepsTimingOutIsToldOnce) {
  hook = [&](const std::string& commit, process::Result& run) {
    if (has_file(commit, "hangs"))
      run = {.ending = process::Ending::timed_out, .elapsed = lab.config.timeout};
  };
  const auto culprit = repository.commit({{"hangs", ""}});
  EXPECT_EQ(night().code, 1);
  EXPECT_EQ(alerts().at(0).commit, culprit);
  commit_harmless(1);
  const auto next = night();
  EXPECT_EQ(next.code, 0) << next.err;
  EXPECT_THAT(told(), ElementsAre("regression"));
}

TEST_F(Nightly, AFixAndANewSlowdownOfOneCaseInOneNightAreToldApart) {
  slow_down_and_hear_of_it();
  const auto fix = commit_part("tile", "attention", 1);
  const auto culprit = slow_down("mask", "attention", 1.5);
  EXPECT_EQ(night().code, 1);
  EXPECT_THAT(told(), ElementsAre("fix", "regression"));
  EXPECT_EQ(alerts().at(0).fixed_by, fix);
  EXPECT_EQ(alerts().at(1).commit, culprit);
}

TEST_F(Nightly, ASquashedCulpritIsNotToldAgainButANewOneIs) {
  const auto start = repository.git("rev-parse HEAD");
  slow_down_and_hear_of_it();
  repository.git("reset -q --soft " + start);
  repository.commit({}, "All in one");
  expect_one_regression(slow_down("mask", "attention", 1.1));
  EXPECT_EQ(alerts().at(0).state, AlertState::open);
}

TEST_F(Nightly, AnEarlierHeadStandsInForOneThatGitHasPruned) {
  const auto start = repository.git("rev-parse HEAD");
  slow_down_and_hear_of_it();
  slow_down("staging", "copy");
  ASSERT_EQ(night().code, 1);
  told();
  repository.git("reset -q --hard " + start);
  const auto rebased = slow_down(), culprit = slow_down("check", "scan");
  prune();

  EXPECT_EQ(night().code, 1);
  EXPECT_THAT(told(), ElementsAre("fix", "regression"));
  EXPECT_EQ(alerts().at(0).commit, rebased);
  EXPECT_EQ(alerts().at(0).state, AlertState::open);
  EXPECT_EQ(alerts().at(1).state, AlertState::fixed);
  EXPECT_EQ(alerts().at(2).commit, culprit);
  expect_quiet();
}

TEST_F(Nightly, WithEveryHeadPrunedTheNightsStartAgain) {
  repository.git("commit -q --amend -m 'Start afresh'");
  prune();
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(told(), ElementsAre("force_push"));
  expect_one_regression(slow_down());
}

TEST_F(Nightly, ARegressionBehindABrokenHeadIsFoundOnceItBuilds) {
  const auto culprit = slow_down();
  repository.commit({{"broken", "yes"}});
  const auto broken = night();
  EXPECT_EQ(broken.code, 2);
  EXPECT_THAT(broken.err, HasSubstr("does not build"));
  EXPECT_THAT(told(), ElementsAre("broken"));
  repository.git("rm -q broken");
  commit_harmless();
  expect_one_regression(culprit);
}

TEST_F(Nightly, ALastHeadThatStoppedWorkingStartsTheNightsAgain) {
  repository.commit({{"ported", ""}});
  hook = [&](const std::string& commit, process::Result& run) {
    if (!has_file(commit, "ported")) run = {.code = 1};
  };
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(told(), ElementsAre("broken"));
  expect_one_regression(slow_down());
}

TEST_F(Nightly, ARebasedCulpritIsNotToldAgainButANewOneIs) {
  const auto start = repository.git("rev-parse HEAD");
  slow_down_and_hear_of_it();
  repository.git(
      fmt::format("rebase -q --onto $(git commit-tree -p {0} -m Upstream {0}^{{tree}}) {0}", start));
  expect_one_regression(slow_down("mask", "attention", 1.2));
  EXPECT_EQ(alerts().at(0).commit, repository.git("log --format=%H --grep='Change tile'"));
  EXPECT_EQ(alerts().at(0).state, AlertState::open);
}

TEST_F(Nightly, AForcePushThatDropsTheCulpritClosesItsAlert) {
  const auto start = repository.git("rev-parse HEAD");
  slow_down_and_hear_of_it();
  repository.git("reset -q --hard " + start);
  commit_harmless();
  const auto done = night();
  EXPECT_EQ(done.code, 0);
  EXPECT_THAT(told(), ElementsAre("fix"));
  EXPECT_THAT(done.notices.at(0).title, HasSubstr("the force-push from"));
  EXPECT_EQ(alerts().at(0).fixed_by, std::nullopt);
}

TEST_F(Nightly, AnAmendedCommitThatGotSlowIsBlamed) {
  commit_part("tile", "attention", 1);
  ASSERT_EQ(night().code, 0);
  repository.git("reset -q --hard HEAD~");
  expect_one_regression(commit_part("tile", "attention", 1.3));
}

TEST_F(Nightly, AnAcceptedSlowdownIsTheNewLevel) {
  slow_down_and_hear_of_it();
  EXPECT_EQ(in_folder("culprit alerts accept 1").code, 0);
  EXPECT_EQ(alerts().at(0).state, AlertState::accepted);
  expect_quiet();
  expect_quiet();
  expect_one_regression(slow_down("mask", "attention", 1.1));
  EXPECT_NEAR(alerts().at(1).cases.at(0).ratio.value(), 1.1, 1e-3);
  EXPECT_THAT(in_folder("culprit alerts accept 7").err, HasSubstr("there is no alert \"7\""));
}

TEST_F(Nightly, AFasterMachineClosesNoAlert) {
  slow_down_and_hear_of_it();
  set_machine(1 / 1.2);
  expect_quiet();
  EXPECT_EQ(alerts().at(0).state, AlertState::open);
}

TEST_F(Nightly, ASlowerMachineAndASlowerCommitAreToldApart) {
  set_machine(1.5);
  const auto culprit = slow_down();
  const auto done = night();
  EXPECT_EQ(done.findings.at(0).commit(), culprit);
  EXPECT_NEAR(done.findings.at(0).cases.at(0).ratio.value(), 1.2, 1e-3);
  EXPECT_THAT(told(), UnorderedElementsAre("regression", "environment"));
}

TEST_F(Nightly, MutedCasesAndThoseWithinTheirOwnThresholdAreQuiet) {
  configure("cases:\n  copy: {mute: true}\n  scan: {threshold: 25%}");
  commit_part("staging", "copy", 2);
  commit_part("check", "scan", 1.2);
  expect_quiet();
}

}  // namespace
}  // namespace culprit

// `culprit nightly` when things go wrong: a regression is told exactly once, whatever comes between.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "watched_library.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Nightly : public test::WatchedLibrary {
 protected:
  void SetUp() override { ASSERT_EQ(night().code, 0); }

  std::string slow_down(const std::string& part = "tile", const std::string& name = "attention",
                        double by = 1.2) {
    commit_harmless(3);
    auto culprit = commit_part(part, name, by);
    commit_harmless(3);
    return culprit;
  }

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

  void expect_quiet() {
    commit_harmless(1);
    EXPECT_EQ(night().code, 0);
    EXPECT_THAT(told(), IsEmpty());
  }

  void prune() const { repository.git("reflog expire --expire=now --all && git gc -q --prune=now"); }

  // Runs `action` in the middle of the search: the first time that the workload runs on `commit`.
  void when_measuring(const std::string& commit, const std::string& action) const {
    write_file(folder / "hook",
               fmt::format("if [ $CULPRIT_COMMIT = {} ]; then rm \"$here/hook\"; {}; fi\n", commit, action));
  }
};

TEST_F(Nightly, CronsMailHoldsTheNoticeAndNothingElse) {
  const auto culprit = slow_down();
  const auto done = in_folder(
      "env -i PATH=/usr/bin:/bin CULPRIT_LOCK_DIR=$CULPRIT_LOCK_DIR LSAN_OPTIONS=\"$LSAN_OPTIONS\" "
      "$(command -v culprit) nightly");
  EXPECT_EQ(done.code, 1);
  EXPECT_THAT(done.out,
              testing::StartsWith("Regression: " + short_hash(culprit) + " made attention 20.0% slower\n"));
  EXPECT_THAT(done.out, HasSubstr("culprit alerts accept 1"));
  EXPECT_EQ(done.err, "");
}

TEST_F(Nightly, AKilledNightIsFinishedAsTheSameJob) {
  const auto culprit = slow_down();
  when_measuring(culprit, "kill -9 $(cat \"$here/pid\")");
  EXPECT_EQ(in_folder("sh -c 'echo $$ >pid; exec culprit nightly --seed 1'").code, 128 + 9);
  EXPECT_EQ(jobs().front().state, "died");
  EXPECT_THAT(told(), IsEmpty());
  commit_harmless();

  expect_one_regression(culprit);
  for (const auto& job : jobs()) EXPECT_EQ(job.state, "done");
}

TEST_F(Nightly, ABudgetThatEndsInTheSearchGoesOnNextNight) {
  const auto culprit = slow_down();
  when_measuring(culprit, "sleep 3");
  const auto cut_short = night("--budget 3s");
  EXPECT_EQ(cut_short.code, 3);
  EXPECT_FALSE(cut_short.finished);
  EXPECT_THAT(told(), IsEmpty());

  const auto second_culprit = slow_down("staging", "copy");
  std::filesystem::remove(folder / "hook");
  const auto next = night();
  EXPECT_EQ(next.code, 1);
  ASSERT_EQ(next.findings.size(), 2U);
  EXPECT_EQ(next.findings[0].commit(), culprit);
  EXPECT_EQ(next.findings[1].commit(), second_culprit);
  EXPECT_THAT(told(), ElementsAre("regression", "regression"));
  expect_quiet();
}

TEST_F(Nightly, ABudgetThatIsLessThanABuildStillGetsOnAndWarns) {
  const std::string flags = "--build 'sleep 1.1' --budget 1s";
  const auto culprit = commit_part("tile", "attention", 1.2);
  commit_harmless(1);
  int nights = 1;
  for (auto done = night(flags); done.code != 1; done = night(flags)) {
    ASSERT_EQ(done.code, 3) << done.err;
    EXPECT_EQ(done.err.find("falling behind") != std::string::npos, nights >= 3);
    ASSERT_LT(++nights, 20);
  }
  EXPECT_EQ(alerts().at(0).commit, culprit);
}

TEST_F(Nightly, AHeadThatKeepsTimingOutIsToldOnce) {
  write_file(folder / "hook", "test ! -e hangs || sleep 60\n");
  const auto culprit = repository.commit({{"hangs", ""}});
  EXPECT_EQ(night("--timeout 0.5s").code, 1);
  EXPECT_EQ(alerts().at(0).commit, culprit);
  commit_harmless(1);
  const auto next = night("--timeout 0.1s");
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
  repository.commit({{"broken", ""}});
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
  write_file(folder / "hook", "test -e ported || exit 1\n");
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

TEST_F(Nightly, ASmallShiftIsToldWithTheCompilerThatChanged) {
  write_file(folder / "cc", "echo 'other-cc 99.1.0'\n");
  set_machine(1.04);
  const auto done = in_folder("CC=\"sh $PWD/cc\" culprit nightly");
  EXPECT_EQ(done.code, 0);
  EXPECT_THAT(done.out, HasSubstr("Environment: the machine made"));
  EXPECT_THAT(alerts().at(0).differences, ElementsAre(HasSubstr("now other-cc 99.1.0")));
}

TEST_F(Nightly, MutedCasesAndThoseWithinTheirOwnThresholdAreQuiet) {
  configure("cases:\n  copy: {mute: true}\n  scan: {threshold: 25%}");
  commit_part("staging", "copy", 2);
  commit_part("check", "scan", 1.2);
  expect_quiet();
}

TEST_F(Nightly, ANightThatIsStillGoingIsLeftAlone) {
  when_measuring(commit_harmless(),
                 "(cd \"$here\" && culprit nightly >second 2>&1; echo \"exit $?\" >>second)");
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(test::text_of(folder / "second"),
              testing::AllOf(HasSubstr("still running"), HasSubstr("exit 0")));
}

TEST_F(Nightly, NoNetworkIsAnErrorAndIsToldOnTheThirdNight) {
  ASSERT_EQ(in_folder("git clone -q 'my lib' clone && culprit nightly --repo clone --state elsewhere").code,
            0);
  const std::string flags = "--repo clone --state elsewhere";
  const auto culprit = slow_down();
  std::filesystem::rename(repository.path() / ".git", folder / "away");
  for (int nights = 1; nights <= 4; ++nights) {
    const auto done = night(flags);
    EXPECT_EQ(done.code, 2);
    EXPECT_THAT(done.err, HasSubstr("cannot fetch main"));
    EXPECT_EQ(told().size(), nights == 3 ? 1U : 0U);
  }
  std::filesystem::rename(folder / "away", repository.path() / ".git");
  EXPECT_EQ(night(flags).findings.at(0).commit(), culprit);
}

TEST_F(Nightly, ASlowdownWhileItsWorkloadWasBrokenIsFoundAgainstTheAnchor) {
  const std::string flags = "--run 'sh \"$BENCH\"' --run 'test ! -e crash && cat other' ";
  configure("env: {BENCH: " + (folder / "bench.sh").string() + "}");
  repository.commit({{"other", "sort 10.00 us\n"}});
  ASSERT_EQ(night(flags).code, 0);
  const auto culprit = repository.commit({{"other", "sort 15.00 us\n"}});
  repository.commit({{"crash", ""}});
  EXPECT_EQ(night(flags).code, 0);
  EXPECT_THAT(told(), ElementsAre("broken"));
  commit_harmless();
  EXPECT_EQ(night(flags).code, 0);
  repository.git("rm -q crash");
  commit_harmless(1);
  EXPECT_EQ(night(flags).findings.at(0).commit(), culprit);
  EXPECT_THAT(told(), ElementsAre("regression"));
}

}  // namespace
}  // namespace culprit

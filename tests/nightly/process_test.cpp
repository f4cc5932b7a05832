// `culprit nightly` as a process: what cron sees, kills, locks, the network and real workloads.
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

class NightlyProcess : public test::WatchedLibrary {
 protected:
  void SetUp() override { ASSERT_EQ(night().code, 0); }

  // Runs `action` in the middle of the search: the first time that the workload runs on `commit`.
  void when_measuring(const std::string& commit, const std::string& action) const {
    write_file(folder / "hook",
               fmt::format("if [ $CULPRIT_COMMIT = {} ]; then rm \"$here/hook\"; {}; fi\n", commit, action));
  }
};

TEST_F(NightlyProcess, CronsMailHoldsTheNoticeAndNothingElse) {
  commit_harmless();
  const auto quiet = in_folder("culprit nightly");
  EXPECT_EQ(quiet.out + quiet.err, "");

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

TEST_F(NightlyProcess, AKilledNightIsFinishedAsTheSameJob) {
  const auto culprit = slow_down();
  when_measuring(culprit, "kill -9 $(cat \"$here/pid\")");
  EXPECT_EQ(in_folder("sh -c 'echo $$ >pid; exec culprit nightly --seed 1'").code, 128 + 9);
  EXPECT_EQ(jobs().front().state, "died");
  EXPECT_THAT(told(), IsEmpty());
  commit_harmless();

  const auto done = night();
  EXPECT_EQ(done.code, 1) << done.err;
  ASSERT_EQ(done.findings.size(), 1U);
  EXPECT_EQ(done.findings.front().commit(), culprit);
  commit_harmless(1);
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(told(), ElementsAre("regression"));
  for (const auto& job : jobs()) EXPECT_EQ(job.state, "done");
}

TEST_F(NightlyProcess, ASmallShiftIsToldWithTheCompilerThatChanged) {
  write_file(folder / "cc", "echo 'other-cc 99.1.0'\n");
  set_machine(1.04);
  const auto done = in_folder("CC=\"sh $PWD/cc\" culprit nightly");
  EXPECT_EQ(done.code, 0);
  EXPECT_THAT(done.out, HasSubstr("Environment: the machine made"));
  EXPECT_THAT(alerts().at(0).differences, ElementsAre(HasSubstr("now other-cc 99.1.0")));
}

TEST_F(NightlyProcess, ANightThatIsStillGoingIsLeftAlone) {
  when_measuring(commit_harmless(),
                 "(cd \"$here\" && culprit nightly >second 2>&1; echo \"exit $?\" >>second)");
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(test::text_of(folder / "second"),
              testing::AllOf(HasSubstr("still running"), HasSubstr("exit 0")));
}

TEST_F(NightlyProcess, NoNetworkIsAnErrorAndIsToldOnTheThirdNight) {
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

TEST_F(NightlyProcess, ASlowdownWhileItsWorkloadWasBrokenIsFoundAgainstTheAnchor) {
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

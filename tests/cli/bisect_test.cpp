// `culprit bisect` as a user runs it. The workloads print exact values, so no test depends on this machine's
// noise.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "model/results.hpp"
#include "support/project.hpp"
#include "wording/caveats.hpp"
#include "wording/json.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Bisect : public testing::Test, protected test::Project {
 protected:
  void slower_from(int culprit, int count = 16) {
    add_commits(count, [=](int i) {
      return i < culprit ? "copy 990 us\nscan 5.00 us" : "copy 1.485 ms\nscan 5.00 us";
    });
  }

  std::string command(const std::string& flags) const {
    return fmt::format("culprit bisect {} HEAD --seed 1 {}", commits.front(), flags);
  }

  BisectResult bisect(int expected_code, const std::string& flags = "--run 'cat timings'") const {
    const auto done = run(command("--json " + flags));
    EXPECT_EQ(done.code, expected_code) << done.err << done.out;
    return from_json<BisectResult>(done.out);
  }

  static std::vector<std::string> suspects(const BisectResult& result) {
    EXPECT_EQ(result.findings.size(), 1U);
    return result.findings.empty() ? std::vector<std::string>{} : result.findings.front().suspects();
  }
};

TEST_F(Bisect, NamesTheCommitAndLeavesTheRepositoryAsItWas) {
  slower_from(11);
  write_file(repository.path() / "timings", "uncommitted");
  const std::string fingerprint =
      "find . -type f -exec sha1sum {} + | sort; find . -printf '%p %T@\\n' | sort";
  const auto before = run(fingerprint).out;

  const auto result = bisect(0, "--build 'cp timings built' --run 'cat built'");

  EXPECT_THAT(suspects(result), ElementsAre(commits[11]));
  const auto& change = result.findings.at(0).cases.at(0);
  EXPECT_EQ(change.name, "copy");
  EXPECT_NEAR(change.ratio.value(), 1.5, 1e-9);
  EXPECT_EQ(result.findings[0].direction, Direction::regression);
  EXPECT_EQ(run(fingerprint).out, before);
}

TEST_F(Bisect, TheAnswerGoesToStandardOutputAndShowGivesItAgain) {
  slower_from(5, 8);
  const auto done = run(command("--run 'cat timings'"));
  EXPECT_THAT(done.out, testing::StartsWith("Found: " + commits[5].substr(0, 7) + " made copy 50.0% slower"));
  EXPECT_THAT(done.err, HasSubstr("7 commits"));
  EXPECT_THAT(run("culprit show 1").out, testing::AllOf(HasSubstr(done.out), HasSubstr("The runs of copy")));
}

TEST_F(Bisect, TheCommitIsNamedInTheProgressWhenMoreWorkFollows) {
  slower_from(5, 8);
  EXPECT_THAT(run(command("--run 'cat timings' --revert always")).err,
              HasSubstr("Confirmed: " + commits[5].substr(0, 7) + " made copy 50.0% slower"));
  EXPECT_THAT(run(command("--run 'cat timings' --explain never --isolate never --revert never")).err,
              testing::Not(HasSubstr("Confirmed")));
}

TEST_F(Bisect, EachRowOfProgressIsAboutTheCaseThatItsCommitWasBuiltFor) {
  add_commits(16, [](int i) {
    return fmt::format("copy {}.00 ms\nscan {}.00 ms", i < 3 ? 10 : 15, i < 13 ? 10 : 12);
  });
  const auto progress = run(command("--run 'cat timings'")).err;
  EXPECT_THAT(progress, testing::ContainsRegex("copy +10.00 ms +-> +15.00 ms +\\+50.0%"));
  EXPECT_THAT(progress,
              testing::ContainsRegex(commits[3].substr(0, 7) + " +\\+50.0% .*Looking for what made scan.*" +
                                     commits[13].substr(0, 7) + " +\\+20.0% "));
}

TEST_F(Bisect, OutputThatIsRefusedAtBothEndsIsNotTriedAgain) {
  slower_from(1, 2);
  const auto done = run(command("--format nvbench --run 'echo >>$XDG_STATE_HOME/runs; cat timings'"));
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("nvbench"));
  EXPECT_EQ(read_file(folder / "state/runs").size(), 4U);
}

TEST_F(Bisect, ACaseThatIsNamedInFullIsAllThatEverRuns) {
  slower_from(5, 8);
  write_file(folder / "config.yaml", R"(workloads:
  - run: set -- {filter}; echo "[$1]" >>"$XDG_STATE_HOME/asked"; grep "^$1" timings
    filter: "{names}")");
  EXPECT_THAT(suspects(bisect(0, "--config ../config.yaml --case copy")), ElementsAre(commits[5]));
  EXPECT_EQ(run("sort -u ../state/asked").out, "[copy]\n");
  EXPECT_THAT(run(command("--config ../config.yaml --case cop")).err, HasSubstr("report copy and scan"));
}

TEST_F(Bisect, EqualEndsAreNoChange) {
  slower_from(99, 4);
  const auto result = bisect(1);
  EXPECT_EQ(result.outcome, Outcome::no_change);
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST_F(Bisect, AFallInARateIsARegression) {
  add_commits(8, [](int i) { return i < 3 ? "decode 200 tok/s" : "decode 150 tok/s"; });
  const auto finding = bisect(0).findings.at(0);
  EXPECT_EQ(finding.commit(), commits[3]);
  EXPECT_EQ(finding.direction, Direction::regression);
  EXPECT_NEAR(finding.cases.at(0).ratio.value(), 0.75, 1e-9);
}

TEST_F(Bisect, AParentThatDoesNotBuildLeavesTwoSuspects) {
  slower_from(9);
  const auto result = bisect(3, "--build 'test $(cat number) != 8' --run 'cat timings'");
  EXPECT_EQ(result.outcome, Outcome::narrowed);
  EXPECT_THAT(suspects(result), ElementsAre(commits[8], commits[9]));
}

TEST_F(Bisect, ASkippedCommitIsNeverBuiltAndStaysASuspect) {
  slower_from(4, 8);
  const auto result =
      bisect(3, "--skip HEAD~3 --build 'cat number >>$XDG_STATE_HOME/built' --run 'cat timings'");
  EXPECT_THAT(suspects(result), ElementsAre(commits[4], commits[5]));
  EXPECT_THAT(read_file(folder / "state/built"), testing::Not(HasSubstr("4")));
}

TEST_F(Bisect, FindsACommitOnAMergedBranchOrWithFirstParentItsMerge) {
  slower_from(99, 3);
  repository.git("checkout -q -b side HEAD~1");
  repository.commit({{"side", "1"}});
  const auto culprit = repository.commit({{"timings", "copy 2.00 ms\nscan 5.00 us\n"}});
  repository.commit({{"side", "2"}});
  repository.git("checkout -q main && git merge -q --no-ff side -m Merge");
  const auto merge = repository.git("rev-parse HEAD");
  repository.commit({{"after", "1"}});
  EXPECT_THAT(suspects(bisect(0)), ElementsAre(culprit));
  EXPECT_THAT(suspects(bisect(0, "--first-parent --run 'cat timings'")), ElementsAre(merge));
}

TEST_F(Bisect, PathsThatMissTheCulpritDoNotPinItOnAnother) {
  for (int i = 0; i < 8; ++i) {
    add_commits(1, [](int n) { return n < 5 ? "copy 1.00 ms" : "copy 2.00 ms"; });
    repository.commit({{"src/a", std::to_string(i)}});
  }
  EXPECT_THAT(suspects(bisect(0, "--run 'cat timings' -- src")), ElementsAre(commits[5]));
}

TEST_F(Bisect, CommitsThatLeaveBuildPathsAloneShareABuildAndTheSameJobAgainBuildsNothing) {
  add_commits(32, [](int i) { return fmt::format("copy {}.00 ms\n# {}", i < 16 ? 1 : 2, i / 8); });
  write_file(folder / "config.yaml",
             "build: {command: 'true', paths: [timings]}\nworkloads: [run: cat timings]\n");
  const auto first = bisect(0, "--config ../config.yaml");
  EXPECT_THAT(suspects(first), ElementsAre(commits[16]));
  EXPECT_LE(first.cost.builds, 4);
  EXPECT_EQ(bisect(0, "--config ../config.yaml").cost.builds, 0);
}

TEST_F(Bisect, AKilledJobGoesOnWithoutBuildingAnythingTwice) {
  slower_from(11);
  // The fourth build kills the controller, whose id the shell has left in a file.
  const std::string flags =
      "--run 'cat timings' --build 'cd $XDG_STATE_HOME; echo $CULPRIT_COMMIT >>built; "
      "test $(wc -l <built) != 4 || { kill -9 $(cat ../pid); sleep 100; }'";
  EXPECT_EQ(run(command(flags) + " & echo $! >../pid; wait $!").code, 128 + 9);
  const auto result = bisect(0, flags);
  EXPECT_EQ(result.job, 1);
  EXPECT_THAT(suspects(result), ElementsAre(commits[11]));
  EXPECT_EQ(run("head -n 3 ../state/built | grep -cFf - ../state/built").out, "3\n");
}

TEST_F(Bisect, ASpentBudgetGivesTheCommandThatGoesOn) {
  slower_from(11);
  const auto paused = bisect(3, "--run 'cat timings' --budget 1ms");
  EXPECT_EQ(paused.outcome, Outcome::inconclusive);
  EXPECT_THAT(paused.resume.value(), HasSubstr("culprit bisect " + commits.front()));
  const auto resumed = bisect(0, "--run 'cat timings'");
  EXPECT_EQ(resumed.job, paused.job);
  EXPECT_THAT(suspects(resumed), ElementsAre(commits[11]));
}

TEST_F(Bisect, ACommandThatReportsNothingIsTimedAsAWhole) {
  slower_from(99, 2);
  const auto done = run("culprit run --run true --json");
  const auto result = from_json<RunResult>(done.out);
  EXPECT_EQ(result.revisions.at(0).cases.at(0).unit, "s");
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("whole command was timed")));
}

}  // namespace
}  // namespace culprit

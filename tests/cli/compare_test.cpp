// `culprit compare` and `culprit run` as a user runs them.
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

class Compare : public testing::Test, protected test::Project {
 protected:
  Compare() {
    add_commits(3, [](int i) { return i < 2 ? "copy 1.00 ms\nold 1.00 ms" : "copy 2.00 ms\nnew 1.00 ms"; });
  }

  CompareResult compare(const std::string& arguments, int expected_code) const {
    const auto done = run("culprit compare --run 'cat timings' --seed 1 --json " + arguments);
    EXPECT_EQ(done.code, expected_code) << done.err << done.out;
    return from_json<CompareResult>(done.out);
  }
};

TEST_F(Compare, OnlyASlowdownFailsTheGate) {
  EXPECT_EQ(compare("HEAD~1 HEAD", 1).cases.at(0).verdict, Verdict::slower);
  EXPECT_EQ(compare("HEAD HEAD~1", 0).cases.at(0).verdict, Verdict::faster);
  EXPECT_EQ(compare("HEAD~2 HEAD~1", 0).cases.at(0).verdict, Verdict::same);
  EXPECT_EQ(compare("HEAD HEAD", 0).cases.at(0).verdict, Verdict::same);
}

TEST_F(Compare, ACaseThatOnlyOneSideHasIsACaveat) {
  const auto caveats = sentences_of(compare("HEAD~1 HEAD", 1).caveats);
  EXPECT_THAT(caveats, Contains(HasSubstr("Only HEAD~1 reports old")));
  EXPECT_THAT(caveats, Contains(HasSubstr("Only HEAD reports new")));
}

TEST_F(Compare, TheGateDoesNotPassWithNoCaseInCommon) {
  repository.commit({{"timings", "renamed 9.00 ms\n"}});
  EXPECT_EQ(compare("HEAD~1 HEAD", 3).verdict, Verdict::unsure);
}

TEST_F(Compare, TheGateDoesNotPassARevisionThatBreaksAWorkloadButPassesOneThatMendsIt) {
  const std::string second = " --run 'grep -q 0 number && echo scan 1.00 ms'";
  EXPECT_THAT(sentences_of(compare("HEAD~2 HEAD~1" + second, 3).caveats),
              ElementsAre("Left out the workload bench-2, which fails at HEAD~1."));
  EXPECT_EQ(compare("HEAD~1 HEAD~2" + second, 0).verdict, Verdict::same);
}

TEST_F(Compare, ACasesOwnThresholdWinsOverTheGeneralOne) {
  write_file(repository.path() / "config.yaml", "cases: {copy: {threshold: 150%}}");
  EXPECT_EQ(compare("HEAD~1 HEAD", 0).verdict, Verdict::same);
}

TEST_F(Compare, AWorkloadWhoseCasesDoNotCountIsNotBroken) {
  const auto result = compare("HEAD~2 HEAD~1 --run 'echo scan 1.00 ms' --case scan", 0);
  EXPECT_THAT(sentences_of(result.caveats), testing::IsEmpty());
  EXPECT_EQ(run("culprit bisect HEAD~2 HEAD --run 'cat timings' --run 'echo scan 1.00 ms' --case scan").code,
            1);
}

TEST_F(Compare, TheMergeBaseLeavesOutWhatMainDidSince) {
  repository.git("checkout -q -b topic HEAD~1");
  repository.commit({{"timings", "copy 1.50 ms\n"}});
  EXPECT_EQ(compare("main topic", 0).verdict, Verdict::faster);
  EXPECT_EQ(compare("main topic --merge-base", 1).before.commit, commits[1]);
}

class RunCommand : public testing::Test, protected test::Project {
 protected:
  RunCommand() {
    add_commits(7, [](int i) { return fmt::format("copy {}.00 s", i + 1); });
  }

  std::vector<double> levels(const std::string& arguments) const {
    const auto done = run("culprit run --run 'cat timings' --json " + arguments);
    EXPECT_EQ(done.code, 0) << done.err;
    std::vector<double> values;
    for (const auto& revision : from_json<RunResult>(done.out).revisions) {
      for (const auto& level : revision.cases) values.push_back(level.value);
    }
    return values;
  }
};

TEST_F(RunCommand, TakesRevisionsStridesAndTags) {
  repository.git("tag -a v1 -m One HEAD~4 && git tag v2 HEAD~1");
  EXPECT_THAT(levels(""), ElementsAre(7));
  EXPECT_THAT(levels("HEAD~6..HEAD --every 3 --jobs 2"), ElementsAre(4, 7));
  EXPECT_THAT(levels("--tags"), ElementsAre(3, 6));
}

TEST_F(RunCommand, GoesOnPastARevisionThatDoesNotBuild) {
  EXPECT_THAT(levels("HEAD~3..HEAD --build 'test $(cat number) != 5'"), ElementsAre(5, 7));
  EXPECT_EQ(run("culprit run --run true --build false").code, 2);
}

}  // namespace
}  // namespace culprit

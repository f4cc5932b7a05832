// What a build needs besides its commit: patches, another command, pinned repositories.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using namespace testing;
using Builds = ProjectTest;

TEST_F(Builds, APatchIsAppliedWhereItFitsAtWhicheverLine) {
  for (int i = 0; i < 12; ++i) {
    commits.push_back(repository.commit(
        {{"build.sh", std::string(i, '\n') + (i < 9 ? ": start\nexit 1\n: end\n" : ": mended\n")},
         {"timings", i < 4 ? "copy 10.00 ms" : "copy 13.00 ms"}}));
  }
  write_file(folder / "old.patch",
             "--- a/build.sh\n+++ b/build.sh\n@@ -5,3 +5,2 @@\n : start\n-exit 1\n : end\n");
  write_config("build: {command: sh build.sh, patches: [../old.patch]}\nworkloads: [{run: cat timings}]");
  const auto result = bisect(commits[0] + " HEAD");
  EXPECT_THAT(culprits(result), ElementsAre(commits[4]));
  EXPECT_THAT(sentences_of(result.caveats), IsEmpty());

  write_file(folder / "old.patch", "Dear maintainers,");
  EXPECT_THAT(run("culprit compare HEAD~1 HEAD").err, HasSubstr("old.patch is not a patch"));
}

TEST_F(Builds, TheLogOfABuildNamesAPatchThatDoesNotFit) {
  add_commits(2, [](int) { return "copy 1.00 ms"; });
  write_file(folder / "old.patch", "--- a/timings\n+++ b/timings\n@@ -1 +1 @@\n-other\n+text\n");
  write_config("build: {command: 'false', patches: ../old.patch}\nworkloads: [{run: cat timings}]");
  EXPECT_THAT(run("culprit compare HEAD~1 HEAD").err, HasSubstr("does not fit this commit: old.patch"));
}

TEST_F(Builds, ACulpritAtWhichAPatchStopsFittingSaysSo) {
  add_commits(6, [](int i) { return i < 3 ? "copy 13.0 ms" : "copy 13.00 ms"; });
  write_file(folder / "fast.patch",
             "--- a/timings\n+++ b/timings\n@@ -1 +1 @@\n-copy 13.0 ms\n+copy 10.00 ms\n");
  write_config("build: {patches: ../fast.patch}\nworkloads: [{run: cat timings}]");
  EXPECT_THAT(sentences_of(bisect(commits[0] + " HEAD").caveats),
              Contains(HasSubstr("its parent with fast.patch")));
}

TEST_F(Builds, OlderCommitsGetTheirOwnCommand) {
  add_commits(12, [](int i) { return i < 4 ? "copy 10.00 ms" : "copy 13.00 ms"; });
  write_config(fmt::format(R"(
build:
  command: test $(cat number) -ge 8 && cp timings built
  older:
    - {{before: {}, command: test $(cat number) -ge 4 -a $(cat number) -lt 8 && cp timings built}}
    - {{before: {}, command: test $(cat number) -lt 4 && cp timings built}}
workloads: [{{run: cat built}}])",
                           commits[8], commits[4]));
  const auto result = bisect(commits[0] + " HEAD");
  EXPECT_THAT(culprits(result), ElementsAre(commits[4]));
  EXPECT_THAT(sentences_of(result.caveats), ElementsAre(HasSubstr("another build command than its parent")));
}

TEST_F(Builds, TheSuiteAndOtherRepositoriesStayAtTheirRevisions) {
  add_commits(8, [](int i) { return i < 5 ? "10" : "13"; });
  test::TestRepository downstream(folder / "downstream"), units(folder / "units");
  downstream.commit({{"perf/run.sh", "echo copy $(cat timings $CULPRIT_PINNED/units/unit)"}});
  downstream.git("tag v1");
  downstream.commit({{"perf/run.sh", "exit 1"}});
  units.commit({{"unit", "ms"}});
  units.commit({{"unit", "us"}});
  write_config(
      fmt::format("suite: {{repo: ../downstream, revision: v1, path: perf}}\n"
                  "pinned: [{{name: units, repo: 'file://{}', revision: main~1}}]\n"
                  "workloads: [{{run: sh $CULPRIT_SUITE/run.sh}}]",
                  units.path().string()));

  const auto result = bisect(commits[0] + " HEAD");
  ASSERT_THAT(culprits(result), ElementsAre(commits[5]));
  EXPECT_NEAR(result.findings[0].cases[0].after.value(), 0.013, 1e-9);

  downstream.git("tag -d v1");
  EXPECT_THAT(run("culprit compare HEAD~1 HEAD").err, HasSubstr("suite: unknown revision \"v1\""));
}

TEST_F(Builds, UncommittedFilesAreComparedFromAPrivateCopy) {
  repository.commit({{"timings", "copy 10.00 ms"}});
  write_file(repository.path() / "timings", "copy 13.00 ms");
  const auto result =
      ask<CompareResult>("culprit compare main WORKTREE --build 'mv timings built' --run 'cat built'", 1);
  EXPECT_NEAR(result.cases.at(0).ratio.value(), 1.3, 1e-9);
  EXPECT_EQ(repository.git("status --short"), "M timings");
}

}  // namespace
}  // namespace culprit

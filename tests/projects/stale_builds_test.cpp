// A build that is stale, unlucky or shared by mistake decides nothing.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class StaleBuilds : public ProjectTest {
 protected:
  // Commit 5 makes the cost 130 through a header. Commit 11 is the next to touch the source.
  void plant(const std::string& slow_header, int source_changes_at = 11) {
    for (int i = 0; i < 16; ++i) {
      std::map<std::string, std::string> files{
          {"number", std::to_string(i)},
          {"generic/tile.h", "#define COST 100\n"},
          {"bench.c", fmt::format("#include <stdio.h>\n#include <tile.h>\nint version = {};\n"
                                  "int main(void) {{ printf(\"work %d.0 us\\n\", COST); }}\n",
                                  int{i >= source_changes_at})}};
      if (i >= 5) files[slow_header] = "#define COST 130\n";
      commits.push_back(repository.commit(files));
    }
  }

  void build_with(const std::string& compiler) const {
    write_config(
        fmt::format("build: {{compiler_cache: true, command: '{} -c bench.c && gcc bench.o -o "
                    "bench'}}\nworkloads: [run: ./bench]",
                    compiler));
  }

  [[nodiscard]] std::string ends() const { return commits.front() + " HEAD"; }

  void slower_from(int culprit, int count, const char* slow = "work 130.0 us") {
    add_commits(count, [=](int i) { return i < culprit ? "work 100.0 us" : slow; });
  }
};

TEST_F(StaleBuilds, AHeaderThatTheDepfileMissesDoesNotMoveTheBlame) {
  plant("generic/tile.h");
  build_with("gcc -MMD -isystem generic");
  const auto result = bisect(ends());
  EXPECT_THAT(culprits(result), ElementsAre(commits[5]));
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("without any cache")));
}

TEST_F(StaleBuilds, NorDoesANewHeaderThatShadowsAnOldOne) {
  plant("tuned/tile.h");
  build_with("gcc -Ituned -Igeneric");
  EXPECT_THAT(culprits(bisect(ends())), ElementsAre(commits[5]));
}

TEST_F(StaleBuilds, AStaleObjectHidesNothingFromAComparisonOrASearch) {
  plant("tuned/tile.h", 99);
  build_with("gcc -Ituned -Igeneric");
  EXPECT_EQ(ask<CompareResult>("culprit compare " + ends(), 1).verdict, Verdict::slower);
  EXPECT_THAT(culprits(bisect(ends())), ElementsAre(commits[5]));
}

TEST_F(StaleBuilds, NorDoesAnIncrementalBuild) {
  slower_from(1, 2);
  write_config(
      "build: {incremental: true, command: test -e built || cp timings built}\nworkloads: [run: cat built]");
  ASSERT_EQ(run("culprit run HEAD~1").code, 0);
  EXPECT_EQ(run("culprit compare " + ends()).code, 1);
}

TEST_F(StaleBuilds, ACacheThatIsBypassedIsTold) {
  plant("generic/tile.h");
  build_with("/usr/bin/gcc -Igeneric");
  EXPECT_THAT(sentences_of(bisect(ends()).caveats),
              ElementsAre(HasSubstr("nothing was compiled through it")));
}

TEST_F(StaleBuilds, SoIsOneThatAlwaysMissesButNotOneThatHits) {
  plant("generic/tile.h");
  build_with("gcc -Igeneric -MD -frandom-seed=$CULPRIT_COMMIT");
  EXPECT_THAT(sentences_of(bisect(ends()).caveats), ElementsAre(HasSubstr("differs in every build")));
  build_with("gcc -Igeneric -MD");
  EXPECT_THAT(sentences_of(bisect(ends()).caveats), ElementsAre());
}

TEST_F(StaleBuilds, AKeptBuildFromBeforeAnUpgradeOfTheMachineBlamesNobody) {
  slower_from(99, 4);
  write_config("build: cp $SYSTEM built\nenv: {SYSTEM: " + (folder / "system").string() +
               "}\nworkloads: [run: cat built]");
  write_file(folder / "system", "work 100.0 us\n");
  ASSERT_EQ(run("culprit run " + commits.front()).code, 0);
  write_file(folder / "system", "work 130.0 us\n");
  EXPECT_THAT(sentences_of(bisect(ends(), 1).caveats), Contains(HasSubstr("culprit gc --all")));
}

TEST_F(StaleBuilds, EveryBuildMayFailOnce) {
  slower_from(5, 9);
  write_config("build: echo lost the download; ! mkdir $TRIED/$CULPRIT_COMMIT\nenv: {TRIED: " +
               folder.path().string() + "}\nworkloads: [run: cat timings]");
  const auto result = bisect(ends() + " --isolate never");
  EXPECT_THAT(culprits(result), ElementsAre(commits[5]));
  EXPECT_THAT(sentences_of(result.caveats), ElementsAre());
  EXPECT_EQ(result.cost.builds, 10);
  EXPECT_THAT(bisect(ends() + " --isolate always").findings.at(0).isolation.value().hunks,
              ElementsAre(testing::Field(&Hunk::file, "timings")));
}

TEST_F(StaleBuilds, AComplaintThatOutlastedASecondTryIsBelieved) {
  slower_from(5, 9);
  write_config(
      "build: n=$(cat number); echo $n >>$TRIED; echo $PWD/a.c:$n has no such type; test $n -lt 3 -o $n -gt "
      "5\n"
      "env: {TRIED: " +
      (folder / "tried").string() + "}\nworkloads: [run: cat timings]");
  EXPECT_EQ(bisect(ends(), 3).findings.at(0).suspects().size(), 4);
  EXPECT_EQ(run("grep -c [345] ../tried").out, "4\n");
}

TEST_F(StaleBuilds, AMistypedPathIsRefusedAndOneForOlderCommitsIsNot) {
  slower_from(1, 2);
  const auto compare_with = [&](const std::string& paths) {
    write_config("build: {command: 'true', paths: [" + paths + "]}\nworkloads: [run: cat timings]");
    return run("culprit compare " + ends());
  };
  EXPECT_THAT(compare_with("number, timnigs").err, HasSubstr("did you mean \"timings\"?"));
  EXPECT_THAT(compare_with("src").err, HasSubstr("no file matches \"src\""));
  EXPECT_THAT(compare_with("'*', source/, ':!timings', ':!number'").err,
              HasSubstr("no file matches \"source/\""));
  EXPECT_EQ(compare_with("timings, legacy").code, 1);
}

}  // namespace
}  // namespace culprit

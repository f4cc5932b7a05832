// Fewer and cheaper builds, never at the price of a right answer.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "model/results.hpp"
#include "support/project.hpp"
#include "wording/json.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;

class Builds : public testing::Test, protected test::Project {
 protected:
  void slower_from(int culprit, int count) {
    add_commits(count, [=](int i) { return i < culprit ? "copy 1.00 ms" : "copy 2.00 ms"; });
  }

  void configure(const std::string& build, const std::string& run = "cat built") const {
    write_file(folder / "config.yaml", fmt::format("env: {{NOTES: {}}}\nbuild:\n{}\nworkloads: [run: {}]\n",
                                                   folder.path().string(), build, run));
  }

  test::ShellResult culprit(const std::string& arguments) const {
    return run("culprit " + arguments + " --config ../config.yaml");
  }

  BisectResult bisect(const std::string& flags = "") const {
    const auto done = culprit(fmt::format("bisect {} HEAD --seed 1 --json {}", commits.front(), flags));
    EXPECT_NE(done.code, 2) << done.err;
    return from_json<BisectResult>(done.out);
  }
};

TEST_F(Builds, IncrementalBuildsReuseCheckoutsAndTheBlamedPairIsClean) {
  slower_from(21, 32);
  configure(R"(  incremental: true
  command: echo $(cat number) $(test -e built && echo reused || echo clean) >>$NOTES/builds; cp timings built)");
  EXPECT_EQ(bisect().findings.at(0).commit(), commits[21]);
  EXPECT_THAT(read_file(folder / "builds"),
              testing::AllOf(HasSubstr("reused"), HasSubstr("20 clean"), HasSubstr("21 clean")));
}

TEST_F(Builds, AMissedDependencyDoesNotMoveTheBlame) {
  slower_from(21, 32);
  configure("  incremental: true\n  command: test -e built || cp timings built");
  const auto result = bisect();
  for (const auto& finding : result.findings) EXPECT_THAT(finding.suspects(), testing::Contains(commits[21]));
  EXPECT_NE(result.outcome, Outcome::no_change);
}

TEST_F(Builds, ACommitThatFailsOnlyInAUsedCheckoutStillBuilds) {
  slower_from(5, 16);
  configure("  incremental: true\n  command: test ! -e built && cp timings built");
  EXPECT_EQ(bisect().findings.at(0).commit(), commits[5]);
}

TEST_F(Builds, AStragglerThatNoLongerMattersIsDropped) {
  slower_from(2, 32);
  configure("  command: n=$(cat number); test $n -lt 21 -o $n -gt 30 || sleep 1000; cp timings built");
  EXPECT_EQ(bisect("--jobs 5").findings.at(0).commit(), commits[2]);
}

TEST_F(Builds, EndsThatAreAlikeDoNotWaitForTheFirstSplit) {
  slower_from(99, 32);
  configure("  command: n=$(cat number); test $n = 0 -o $n = 31 || sleep 1000; cp timings built");
  EXPECT_EQ(bisect("--jobs 8").outcome, Outcome::no_change);
}

TEST_F(Builds, ABrokenEndStopsTheBuildsBesideIt) {
  slower_from(2, 32);
  configure(
      "  command: n=$(cat number); test $n = 0 -o $n = 31 || sleep 1000; test $n = 0 && cp timings built");
  const auto done = culprit(fmt::format("bisect {} HEAD --jobs 5", commits.front()));
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("does not build"));
}

TEST_F(Builds, StoredTimingsSayWhereToLookButNeverDecide) {
  slower_from(9, 32);
  configure("  command: cp timings built");
  const auto import_step_at = [&](int step, const std::string& state) {
    const auto script =
        fmt::format("test $(cat number) -lt {} && echo copy 1.00 ms || echo copy 2.00 ms", step);
    EXPECT_EQ(run(fmt::format("culprit run HEAD~31 HEAD~{} HEAD~{} HEAD --runs 1 --state {} --run '{}'",
                              32 - step, 31 - step, state, script))
                  .code,
              0);
  };
  import_step_at(9, "../right");
  import_step_at(25, "../wrong");
  const auto led = bisect("--state ../right --isolate never");
  EXPECT_EQ(led.findings.at(0).commit(), commits[9]);
  EXPECT_LE(led.cost.builds, 5);
  EXPECT_EQ(bisect("--state ../wrong").findings.at(0).commit(), commits[9]);
}

TEST_F(Builds, GcRemovesBuildsAndKeepsTimings) {
  slower_from(1, 2);
  configure("  command: cp timings built");
  culprit("run HEAD~1 HEAD");
  EXPECT_THAT(culprit("gc").out,
              testing::AllOf(HasSubstr("Kept 2 folders"), HasSubstr(commits[1].substr(0, 7))));
  EXPECT_THAT(culprit("gc --all").out, HasSubstr("Kept 0 folders"));
  EXPECT_THAT(culprit("show 1").out, HasSubstr("2.000 ms"));
}

class CompilerCache : public Builds {
 protected:
  std::string levels(const std::string& flags = "") const {
    const auto done = culprit("run HEAD~2 HEAD~1 HEAD --runs 1 --json " + flags);
    std::string values;
    for (const auto& revision : from_json<RunResult>(done.out).revisions) {
      values += fmt::format("{} ", revision.cases.at(0).value);
    }
    return values + done.err.substr(0, done.code == 0 ? 0 : std::string::npos);
  }

  std::string hits() const {
    return run("CCACHE_DIR=$(echo ../state/culprit/*/ccache/objects) ccache --print-stats | "
               "awk '/^(direct|preprocessed)_cache_hit/ {n += $2} END {print n}'")
        .out;
  }
};

TEST_F(CompilerCache, HitsAcrossCheckouts) {
  for (const auto* level : {"1", "1", "2"}) {
    repository.commit(
        {{"a.c", fmt::format("#include <stdio.h>\nint main() {{ puts(\"copy {}.00 s\"); }}\n", level)}});
  }
  configure("  compiler_cache: true\n  command: cc -g -c \"$PWD/a.c\" -o a.o && cc a.o -o a", "./a");
  EXPECT_EQ(levels(), "1 1 2 ");
  EXPECT_EQ(hits(), "1\n");
}

TEST_F(CompilerCache, BuildsSideBySideCompileWhatTheyShareOnce) {
  repository.commit({{"a b.c", "#include <level.h>\nconst char* text = \"copy \" LEVEL \" s\";\n"}});
  for (const auto* level : {"1", "1", "2"})
    repository.commit({{"include/level.h", fmt::format("#define LEVEL \"{}\"\n", level)}});
  // Long enough for all the builds to miss the cache, were they not to wait.
  write_file(folder / "tools/cc", R"(#!/bin/sh
case " $* " in *" -c "*) tr -dc 0-9 <include/level.h >>$NOTES/compiled; sleep 1 ;; esac
exec gcc "$@")");
  ASSERT_EQ(run("chmod +x ../tools/cc").code, 0);
  configure(R"(  compiler_cache: true
  command: $CMAKE_C_COMPILER_LAUNCHER $NOTES/tools/cc -I"$PWD/include" -MD -MF a.d -c "a b.c" -o a.o)",
            "strings a.o | grep ^copy");
  EXPECT_EQ(levels("--jobs 3"), "1 1 2 ");
  culprit("gc --all");
  EXPECT_EQ(levels("--jobs 3"), "1 1 2 ");
  EXPECT_THAT(read_file(folder / "compiled"), testing::UnorderedElementsAre('1', '2'));
}

TEST_F(CompilerCache, TakingTurnsSpoilsNeitherAnOutputNorAPipe) {
  add_commits(2, [](int) { return ""; });
  repository.commit({{"a.c", "const char* text = \"copy 1.00 s\";\n"},
                     {"wrong.c", "int f() { return x; }\n"},
                     {"flags", "-o two.o"}});
  configure(R"(  compiler_cache: true
  command: |
    cc -c wrong.c -oone.o; cc -c wrong.c @flags; test ! -e one.o -a ! -e two.o || exit 1
    mkfifo pipe; cat a.c >pipe & timeout 20 cc -xc -c pipe -o a.o)",
            "strings a.o | grep ^copy");
  const auto done = culprit("run HEAD --runs 1 --jobs 2");
  EXPECT_THAT(done.out, HasSubstr("1.000 s")) << done.err;
}

TEST_F(CompilerCache, CMakeIsGivenTheRealNvcc) {
  if (run("command -v nvcc").code != 0) GTEST_SKIP() << "there is no nvcc";
  repository.commit({{"cpp/CMakeLists.txt", ""}});
  configure("  compiler_cache: true\n  command: test -e \"$(dirname \"$CUDACXX\")/ptxas\"",
            "echo copy 1.00 s");
  EXPECT_EQ(culprit("run HEAD --runs 1").code, 0);
}

TEST_F(CompilerCache, SeesAnEditThatOnlyNvccsHostPassReads) {
  if (run("command -v nvcc").code != 0) GTEST_SKIP() << "there is no nvcc";
  for (const auto* level : {"1", "1", "2"}) {
    repository.commit(
        {{"a.cu",
          fmt::format("#ifndef __CUDA_ARCH__\nconst char* text = \"copy {}.00 s\";\n#endif\n", level)}});
  }
  int expected_hits = 0;
  // As a Makefile calls it, and as PyTorch does.
  for (const std::string nvcc :
       {"${CUDACXX:-nvcc}", "nvcc --generate-dependencies-with-compile --dependency-output a.d"}) {
    configure("  compiler_cache: true\n  command: " + nvcc + " -c a.cu -o a.o", "strings a.o | grep ^copy");
    EXPECT_EQ(levels(), "1 1 2 ");
    EXPECT_EQ(hits(), fmt::format("{}\n", ++expected_hits));
  }
}

}  // namespace
}  // namespace culprit

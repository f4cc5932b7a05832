// A run must use its revision's own code, and may use a fixed harness from anywhere.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using namespace testing;

// The head is 30% slower in each of its forms: a script, a module, a library and a table.
class OwnCode : public ProjectTest {
 protected:
  OwnCode() {
    for (const int cost : {10, 13}) {
      repository.commit({{"bench.sh", fmt::format("#!/bin/sh\necho copy {} ms\n", cost)},
                         {"tiles.py", fmt::format("cost = {}\n", cost)},
                         {"lib.c", fmt::format("int cost(void) {{ return {}; }}", cost)},
                         {"timings", fmt::format("copy {} ms\n", cost)},
                         {"harness.sh", "cat timings\n"},
                         {"src/random.py", ""},
                         {"bench.c",
                          "#include <stdio.h>\nint cost(void);\nint main(void) { printf(\"copy %d.000 "
                          "ms\\n\", cost()); }"}});
    }
    make_folders(folder / "shared");
  }

  // Commands see the shared folder as $SHARED and the user's clone as $CLONE.
  test::ShellResult attempt(const std::string& build, const std::string& workload,
                            const std::string& command = "compare HEAD~1 HEAD") const {
    write_config(fmt::format("build: '{}'\nworkloads: [{{{}}}]", build, workload));
    return run(fmt::format("SHARED={}/shared CLONE=$PWD culprit {} --json", folder.path().string(), command));
  }

  static void expect_refusal(const test::ShellResult& done, const std::string& path) {
    EXPECT_EQ(done.code, 2) << done.out;
    EXPECT_THAT(done.out + done.err, AllOf(HasSubstr(path), HasSubstr("the same code")));
  }

  static void expect_slower(const test::ShellResult& done) {
    ASSERT_EQ(done.code, 1) << done.out << done.err;
    EXPECT_THAT(sentences_of(from_json<CompareResult>(done.out).caveats), IsEmpty());
  }
};

TEST_F(OwnCode, EveryCommandRefusesAProgramThatEachBuildInstallsOverTheLast) {
  for (const auto* command : {"compare HEAD~1 HEAD", "bisect HEAD~1 HEAD", "run HEAD", "doctor", "nightly"}) {
    SCOPED_TRACE(command);
    expect_refusal(
        attempt("install bench.sh $SHARED/mybench", "run: mybench, env: {PATH: '$SHARED:$PATH'}", command),
        "shared/mybench");
  }
  expect_slower(attempt("install bench.sh $CULPRIT_PREFIX/mybench", "run: $CULPRIT_PREFIX/mybench"));
  expect_slower(attempt("install bench.sh $SHARED/$CULPRIT_COMMIT", "run: $SHARED/$CULPRIT_COMMIT"));
}

TEST_F(OwnCode, AStaticProgramBehindTheBuildsOwnScriptIsRefused) {
  test::shell(repository.path(), "cc -static bench.c lib.c -o ../shared/bench");
  expect_refusal(attempt("cc bench.c lib.c -o bench && echo $SHARED/bench >go.sh", "run: sh go.sh"),
                 "shared/bench");
}

TEST_F(OwnCode, AWrapperOfTheSameNameDoesNotHideAnInstalledProgram) {
  expect_refusal(attempt("install bench.sh $SHARED/go && echo $SHARED/go >go", "run: sh go"), "shared/go");
}

TEST_F(OwnCode, AFileOfTheUsersCloneIsRefusedUnlessItDrivesTheBuild) {
  expect_refusal(attempt("", R"(run: sh "$CLONE/bench.sh")"), "my lib/bench.sh");
  expect_refusal(attempt("", R"(run: cd "$CLONE" && cat timings)"), "my lib/timings");
  expect_slower(attempt("", R"(run: sh "$CLONE/harness.sh")"));
}

TEST_F(OwnCode, AnInstalledLibraryIsRefusedUnlessTheUserAllowsIt) {
  const auto* build = "cc -shared -fPIC lib.c -o libmine.so && cc bench.c -L. -lmine -o bench";
  test::shell(repository.path(), "cc -shared -fPIC lib.c -o ../shared/libmine.so");
  expect_slower(attempt(build, "run: LD_LIBRARY_PATH=. ./bench"));
  expect_refusal(attempt(build, "run: LD_LIBRARY_PATH=$SHARED ./bench"), "shared/libmine.so");
  EXPECT_EQ(attempt(build, "run: LD_LIBRARY_PATH=$SHARED ./bench, env: {CULPRIT_SHARED: $SHARED}").code, 0);
}

TEST_F(OwnCode, AnInstalledModuleIsRefusedAlsoInAServerThatIsKilled) {
  write_file(folder / "shared/site/tiles.py", "cost = 10\n");
  write_file(folder / "shared/b.py", "import random, tiles\nprint('copy', tiles.cost, 'ms', flush=True)\n");
  expect_slower(attempt("", "run: PYTHONPATH=. python3 $SHARED/b.py"));
  expect_refusal(attempt("", "run: PYTHONPATH=$SHARED/site python3 $SHARED/b.py"), "site/tiles.py");
  expect_refusal(attempt("",
                         "before: 'python3 $SHARED/b.py >answer; exec sleep 100', ready: test -s answer, "
                         "run: cat answer, after: rm answer, env: {PYTHONPATH: $SHARED/site}"),
                 "site/tiles.py");
}

TEST_F(OwnCode, WhatOnlySharesANameWithAFileOfTheProjectIsFine) {
  write_file(folder / "shared/read.py", "import random\nprint(open('timings').read())\n");
  expect_slower(attempt("install bench.sh cat", "run: cat timings"));
  expect_slower(attempt("", "run: python3 $SHARED/read.py"));
  expect_slower(
      attempt("cc bench.c lib.c -o bench && mkdir vendor && touch vendor/libc.so.6", "run: ./bench"));
}

TEST_F(OwnCode, DataThatEachBuildWritesToASharedFolderIsFine) {
  expect_slower(
      attempt("install lib.c $SHARED/input.csv", "run: wc $SHARED/input.csv >/dev/null; sh bench.sh"));
  expect_slower(attempt("install bench.sh $SHARED/$CULPRIT_COMMIT && seq 9 >$SHARED/input",
                        "run: wc $SHARED/input >/dev/null; $SHARED/$CULPRIT_COMMIT"));
  expect_refusal(attempt("sh bench.sh | tr -d 0 >$SHARED/table", "run: cat $SHARED/table"), "shared/table");
}

TEST_F(OwnCode, AToolThatOnlyTheFirstBuildInstallsIsNotRefused) {
  // The wait outlasts a tick of the clock by which files are dated.
  const auto done = attempt("test -e $SHARED/tool || (cp /bin/cat $SHARED/tool && sleep 0.05)",
                            "run: $SHARED/tool timings");
  EXPECT_EQ(done.code, 1) << done.out << done.err;
}

TEST_F(OwnCode, AHarnessMayBeNamedLikeAModuleOfTheProject) {
  write_file(folder / "shared/tiles.py", "import os\nos.system('./bench')\n");
  expect_slower(attempt("cc bench.c lib.c -o bench", "run: python3 $SHARED/tiles.py"));
  write_file(folder / "shared/tiles.py", "print(open('timings').read())\n");
  EXPECT_EQ(attempt("", "run: python3 $SHARED/tiles.py").code, 1);
  write_file(folder / "shared/tiles.py", "print('copy 10 ms')\n");
  expect_refusal(attempt("", "run: python3 $SHARED/tiles.py"), "shared/tiles.py");
}

TEST_F(OwnCode, ADependencyThatTheBuildAlsoCopiesIsFine) {
  test::shell(repository.path(), "echo 'int unused;' | cc -shared -fPIC -x c - -o ../shared/libdep.so");
  expect_slower(attempt("cc bench.c lib.c -o bench && cp $SHARED/libdep.so .",
                        "run: LD_PRELOAD=$SHARED/libdep.so ./bench"));
}

}  // namespace
}  // namespace culprit

#include "lab/lab.hpp"

#include <cstdlib>

#include <gmock/gmock.h>

#include "support/error_matchers.hpp"
#include "support/temp_folder.hpp"
#include "support/test_repository.hpp"

namespace culprit::lab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LabTest : public testing::Test {
 protected:
  LabTest() {
    ::setenv("CULPRIT_LOCK_DIR", folder.path().c_str(), 1);
    config.env["NOTES"] = folder.path();
    config.workloads = {{.name = "bench", .run = "cat timings"}};
  }

  // A lab as a new process would have it.
  Lab lab() const {
    const git::Repository opened(repository.path(), folder / "state/git");
    return {config, opened, folder / "state", local_host(config, [](const std::string&) {})};
  }

  culprit::Run run_once() const {
    auto fresh = lab();
    return fresh.measure({{fresh.build({first})}}).round.runs.at(0);
  }

  test::TempFolder folder;
  test::TestRepository repository{folder / "lib"};
  Revision first{repository.commit({{"timings", "copy 1 ms\n"}})};
  Revision second{repository.commit({{"timings", "copy 2 ms\n"}})};
  config::Config config;
};

TEST_F(LabTest, ABuildIsKeptUntilSomethingThatMadeItChanges) {
  config.build.command = "true";
  config.suite = folder / "suite";
  write_file(config.suite / "bench.c", "1");
  EXPECT_FALSE(lab().build({first}).cached);
  EXPECT_TRUE(lab().build({first}).cached);
  EXPECT_FALSE(lab().build({first, 1}).cached);
  write_file(config.suite / "bench.c", "2");
  EXPECT_FALSE(lab().build({first}).cached);
  config.env["CFLAGS"] = "-O3";
  EXPECT_FALSE(lab().build({first}).cached);
  config.env["CC"] = "echo cc 99.1.0";
  EXPECT_THAT(lab().build({first}).compilers, HasSubstr("cc 99.1.0"));
}

TEST_F(LabTest, EveryCheckoutsPathHasTheSameLength) {
  EXPECT_EQ(lab().build({first}).checkout().string().size(),
            lab().build({second, 12}).checkout().string().size());
}

TEST_F(LabTest, AFullCacheDropsTheLeastRecentlyUsedButNeverABuildInUse) {
  config.build.cache_limit_bytes = 1;
  auto one = lab();
  const auto held = one.build({first});
  std::ignore = one.build({second});
  std::ignore = one.build({second, 1});
  EXPECT_THAT(one.are_cached({first, second}, 0), ElementsAre(true, false));
}

TEST_F(LabTest, WhatAFailedBuildLeftIsNeverUsed) {
  config.build.command = "test ! -e half && touch half && test -e $NOTES/mended";
  EXPECT_EQ(lab().build({first}).failure, "exited with code 1");
  write_file(folder / "mended", "");
  EXPECT_TRUE(lab().build({first}).ok());
}

TEST_F(LabTest, ABuildThatTheKernelKilledIsTriedAgain) {
  config.build.command = "test -e $NOTES/tried || { touch $NOTES/tried; kill -9 $$; }";
  EXPECT_TRUE(lab().build({first}).ok());
}

TEST_F(LabTest, AFullDiskIsNoCommitsFault) {
  config.build.command = "/bin/echo object >/dev/full";
  config.env["LC_ALL"] = "C";
  EXPECT_THAT([&] { return lab().build({first}); },
              test::fails_with("No space left on device", "free some disk"));
}

TEST_F(LabTest, ARunSeesItsBuildAndAStillCopyOfTheSuite) {
  config.suite = folder / "suite";
  write_file(config.suite / "size", "7");
  config.env["BIN"] = "${CULPRIT_PREFIX}/bin:$ORIGIN";
  config.build.command = "echo $CULPRIT_COMMIT | cut -c1-7 >$CULPRIT_PREFIX/name";
  config.workloads[0].run = R"(test "$BIN" = "$CULPRIT_PREFIX/bin:\$ORIGIN" && touch $CULPRIT_SUITE/litter &&
                               echo at$(cat $CULPRIT_PREFIX/name) $(cat $CULPRIT_SUITE/size) s >$CULPRIT_OUTPUT)";
  auto one = lab();
  write_file(config.suite / "size", "8");
  const auto reading = one.measure({{one.build({first})}}).round.runs.at(0).readings.at(0);
  EXPECT_EQ(reading.case_name, "at<commit>");
  EXPECT_THAT(reading.samples, ElementsAre(7));
  EXPECT_FALSE(std::filesystem::exists(config.suite / "litter"));
}

TEST_F(LabTest, EachBuildHasItsOwnJitCachesWhateverTheShellSets) {
  ::setenv("TRITON_CACHE_DIR", folder.path().c_str(), 1);
  ::unsetenv("JAX_COMPILATION_CACHE_DIR");
  config.build.command = "cp timings $TRITON_CACHE_DIR";
  config.workloads[0].run = R"(test -z "$JAX_COMPILATION_CACHE_DIR" && cat $TRITON_CACHE_DIR/timings)";
  auto one = lab();
  const auto measured = one.measure({{one.build({first})}, {one.build({second})}});
  ::unsetenv("TRITON_CACHE_DIR");
  EXPECT_THAT(measured.round.runs.at(0).readings.at(0).samples, ElementsAre(0.001));
  EXPECT_THAT(measured.round.runs.at(1).readings.at(0).samples, ElementsAre(0.002));
  EXPECT_THAT(measured.caveats, testing::IsEmpty());
}

TEST_F(LabTest, AJitCacheInTheConfigWinsWithACaveatIfItIsShared) {
  config.env["CUPY_CACHE_DIR"] = folder.path();
  config.env["NUMBA_CACHE_DIR"] = "$CULPRIT_PREFIX/numba";
  config.workloads[0].run = "test $CUPY_CACHE_DIR = $NOTES && cat timings";
  auto one = lab();
  const auto measured = one.measure({{one.build({first})}});
  EXPECT_EQ(measured.round.runs.at(0).status, RunStatus::ok);
  EXPECT_THAT(measured.caveats, ElementsAre(HasSubstr("CUPY_CACHE_DIR")));
}

TEST_F(LabTest, WhatDiffersFromRunToRunLeavesTheNamesOfCases) {
  repository.git("tag -a rel-1 -m one " + first.commit);
  const Revision third{repository.commit({{"bench.sh", R"(for name in a-$(git rev-parse --short=9 HEAD) \
    b-$(git describe) c$(mktemp -u -p /tmp)/in d/tmp/pytest-of-me/pytest-12/x e@0x7f3a12bc45d0 e@0x55d0c3a1b2c0 \
    f/0x1000 f/0x2000 f/0x7fffffffffff g/tmp/data; do echo $name 1 ms; done)"}})};
  config.workloads[0].run = "sh bench.sh";
  auto one = lab();
  const auto measured = one.measure({{one.build({third})}});
  std::vector<std::string> names;
  for (const auto& reading : measured.round.runs.at(0).readings) names.push_back(reading.case_name);
  EXPECT_THAT(names, ElementsAre("a-<commit>", "b-<commit>", "c/tmp/<temp>/in", "d/tmp/pytest-of-me/<temp>/x",
                                 "e@<address>", "e@<address> #2", "f/0x1000", "f/0x2000", "f/0x7fffffffffff",
                                 "g/tmp/data"));
}

TEST_F(LabTest, ADescribedCaseKeepsItsNameAtTheTagAndIsNeverFilteredFor) {
  repository.git("tag -a v2 -m two " + first.commit);
  config.workloads[0] = {.name = "bench",
                         .run = "echo gemm-$(git describe) 1 ms; echo scan-v2 1 ms; test -z {filter}",
                         .filter = "{names}"};
  auto one = lab();
  const std::vector<std::string> cases{"gemm-<commit>"};
  const auto measured = one.measure({{one.build({first}), 0, cases}, {one.build({second}), 0, cases}});
  EXPECT_EQ(measured.discarded_runs, 0);
  for (const auto& run : measured.round.runs) {
    EXPECT_EQ(run.readings.at(0).case_name, "gemm-<commit>");
    EXPECT_EQ(run.readings.at(1).case_name, "scan-v2");
  }
}

TEST_F(LabTest, AResultFileOfAnEarlierRunIsNotReadAgain) {
  config.workloads[0] = {
      .name = "bench", .run = "test -e once || cp timings results; touch once", .output = "results"};
  EXPECT_EQ(run_once().status, RunStatus::ok);
  EXPECT_THAT(run_once().failure, HasSubstr("wrote nothing to results"));
}

TEST_F(LabTest, AHangIsATimeoutAndACrashKeepsItsLog) {
  config.workloads[0] = {.name = "bench", .run = "sleep 100", .timeout = Seconds(0.05)};
  EXPECT_EQ(run_once().status, RunStatus::timed_out);
  config.workloads[0] = {.name = "bench", .run = "cat timings; echo illegal address >&2; exit 1"};
  const auto crashed = run_once();
  EXPECT_EQ(crashed.status, RunStatus::crashed);
  EXPECT_THAT(crashed.readings, testing::IsEmpty());
  EXPECT_THAT(read_file(crashed.log), HasSubstr("illegal address"));
}

TEST_F(LabTest, AWorkloadThatPrintsWithoutEndIsStopped) {
  config.workloads[0].run = "yes";
  EXPECT_THAT(run_once().failure, HasSubstr("printed more than the limit"));
}

TEST_F(LabTest, NothingIsTimedWhileAnythingBuilds) {
  const auto machine_is_free = [&](FileLock::Mode mode) {
    return FileLock::try_lock(folder / "culprit-machine.lock", mode).has_value();
  };
  {
    const auto building = reserve_machine(Use::building, {});
    EXPECT_TRUE(machine_is_free(FileLock::Mode::shared));
    EXPECT_FALSE(machine_is_free(FileLock::Mode::exclusive));
  }
  config.workloads[0].run = "! flock -sn $NOTES/culprit-machine.lock true";
  EXPECT_EQ(run_once().status, RunStatus::ok);
}

}  // namespace
}  // namespace culprit::lab

// Cases that fail, change their names, have long tails or point the other way.
#include <fmt/core.h>

#include "fixture.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Cases : public ProjectTest {
 protected:
  void print(const std::function<std::string(int)>& timings) {
    add_commits(9, timings);
    write_config("workloads: [run: cat timings]");
  }

  void change_at_five(const std::string& before, const std::string& after) {
    print([&](int i) { return i < 5 ? before : after; });
  }

  [[nodiscard]] std::string ends() const { return commits.front() + " HEAD"; }

  static std::string benchmarks(const std::string& sort, const std::string& scan = timed(1)) {
    return fmt::format(
        R"({{"context": {{}}, "benchmarks": [{{"name": "scan", {}}}, {{"name": "sort", {}}}]}})", scan, sort);
  }
  static std::string timed(int time) {
    return fmt::format(
        R"("run_type": "iteration", "iterations": 9, "real_time": {}, "cpu_time": 1, "time_unit": "us")",
        time);
  }
  static std::string failed() {
    return timed(0) + R"(, "error_occurred": true, "error_message": "illegal address")";
  }
};

TEST_F(Cases, OneThatStartsToFailStopsTheGateAndIsFound) {
  change_at_five(benchmarks(timed(2)), benchmarks(failed()));
  const auto gate = run("culprit compare --junit ../junit.xml " + ends());
  EXPECT_EQ(gate.code, 1);
  EXPECT_THAT(gate.out, testing::AllOf(HasSubstr("made sort fail"), HasSubstr("illegal address")));
  EXPECT_THAT(read_file(folder / "junit.xml"), HasSubstr(R"(<failure type="failed")"));
  const auto result = bisect(ends());
  EXPECT_THAT(culprits(result), ElementsAre(commits[5]));
  EXPECT_TRUE(result.findings.at(0).cases.at(0).fails);
}

TEST_F(Cases, TheUserMayTellOfARename) {
  change_at_five("copy 1.00 ms\ngemm 2.00 ms", "copy 1.00 ms\nmatmul 3.00 ms");
  EXPECT_EQ(run("culprit compare " + ends()).code, 3);
  ASSERT_EQ(run("culprit rename gemm matmul").code, 0);
  EXPECT_THAT(culprits(bisect(ends())), ElementsAre(commits[5]));
}

TEST_F(Cases, ALongerTailIsFoundAndCalledAnAverage) {
  const std::string usual = "work 100 us\nwork 100 us\nwork 100 us\nwork 100 us\nwork 100 us\n";
  change_at_five(usual + "work 100 us", usual + "work 500 us");
  EXPECT_THAT(run("culprit bisect " + ends()).out,
              HasSubstr(commits[5].substr(0, 7) + " made work 80.0% slower on average"));
}

TEST_F(Cases, ATimeOfWhichMoreIsBetterIsNeverFasterForFalling) {
  change_at_five("uptime 100.0 s", "uptime 70.0 s");
  EXPECT_THAT(run("culprit bisect --better higher " + ends()).out,
              testing::AllOf(HasSubstr("30.0% lower"), Not(HasSubstr("faster"))));
}

TEST_F(Cases, AUnitOfUnknownDirectionFallsAndPassesNoGate) {
  change_at_five("solver 100.0 widgets", "solver 70.0 widgets");
  const auto gate = run("culprit compare --format lines " + ends());
  EXPECT_EQ(gate.code, 3);
  EXPECT_THAT(gate.out, testing::AllOf(HasSubstr("fell"), HasSubstr("--better"), Not(HasSubstr("aster"))));
  EXPECT_EQ(run("culprit compare --format lines --better lower " + ends()).code, 0);
}

}  // namespace
}  // namespace culprit

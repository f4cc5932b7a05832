// The traps in the formats of Python, Julia, Go and shell tools.

#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(PytestBenchmark, RoundsAreSamplesOnlyIfAllAreThere) {
  EXPECT_THAT(shown(parse(R"({"machine_info": {}, "benchmarks": [
    {"fullname": "t.py::a", "stats": {"median": 2, "rounds": 3, "data": [1, 2, 4], "ops": 0.5}},
    {"fullname": "t.py::b", "stats": {"median": 2, "rounds": 90, "data": [7]}, "extra_info": {"launches": 4}}]})")),
              ElementsAre("t.py::a | time* | 1 2 4 s", "t.py::a | rate | 0.5 ops/s^", "t.py::b | time* | 2 s",
                          "t.py::b | launches | 4 "));
}

TEST(PytestBenchmark, TheTableHasThousandsAndRatios) {
  EXPECT_THAT(shown(parse("Name (time in ms)  Max  Median  Outliers\n---\ntest_a[x y]  9.0 (1.0)  1,200.5000 "
                          "(>1000.0)  1;2\n")),
              ElementsAre("test_a[x y] | time* | 1.2005 s"));
}

TEST(PytestBenchmark, NamesakesInTheTableAreNoSamplesOfOneCase) {
  const Parsed parsed = parse("Name (time in ms)  Median\ntest_a  1.0\ntest_b  2.0\ntest_a  90.0\n");
  EXPECT_THAT(shown(parsed), ElementsAre("test_b | time* | 0.002 s"));
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("test_a names several tests")));
}

TEST(Hyperfine, AFailureThatItWasToldToIgnoreIsNoTimeOnTheConsoleEither) {
  const std::string times = "  Time (abs ≡):  2.0 ms  [User: 1.0 ms, System: 0.5 ms]\n";
  const Parsed parsed = parse("Benchmark 1: a\n" + times + "Benchmark 2: b\n" + times +
                              "  Warning: Ignoring non-zero exit code.");
  EXPECT_THAT(shown(parsed),
              ElementsAre("a | time* | 0.002 s", "a | user | 0.001 s", "a | system | 0.0005 s"));
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("b failed")));
}

TEST(Hyperfine, ACommandThatFailedIsNeverATime) {
  const Parsed parsed = parse(R"({"results": [
    {"command": "a", "stddev": null, "times": [2], "exit_codes": [0], "memory_usage_byte": [64]},
    {"command": "b", "times": [1, 1], "exit_codes": [0, 3]}, {"command": "c", "times": [1], "exit_codes": [null]}]})");
  EXPECT_THAT(shown(parsed), ElementsAre("a | time* | 2 s", "a | memory | 64 B"));
  EXPECT_THAT(notes(parsed), ElementsAre("b failed: exit code 3.", HasSubstr("signal")));
  EXPECT_THAT(failures(parsed), ElementsAre("b", "c"));
}

TEST(Hyperfine, TwoCommandsWithOneNameAreTwoCases) {
  EXPECT_THAT(
      shown(parse(R"({"results": [{"command": "a", "times": [1]}, {"command": "a", "times": [9]}]})")),
      ElementsAre("a | time* | 1 s", "a #2 | time* | 9 s"));
}

TEST(PytestBenchmark, ATestThatFailsAfterItsBenchmarkHasNoTime) {
  const Parsed parsed = parse(
      "Name (time in ms)  Median\ntest_a[x y]  1.0\ntest_b  2.0\nLegend:\n"
      "FAILED t.py::Sums::test_a[x y] - assert [1] == [2]\n");
  EXPECT_THAT(shown(parsed), ElementsAre("test_b | time* | 0.002 s"));
  EXPECT_THAT(failures(parsed), ElementsAre("test_a[x y]"));
}

TEST(Go, AFailureHasTheNameThatItsResultWouldHave) {
  const std::string failure = "--- FAIL: BenchmarkY\n--- SKIP: BenchmarkZ\n";
  EXPECT_THAT(failures(parse(failure + "BenchmarkX-8 1 5 ns/op\n")), ElementsAre("BenchmarkY-8"));
  EXPECT_THAT(failures(parse(failure + "BenchmarkX 1 5 ns/op\nBenchmarkX-4 1 5 ns/op\n")),
              ElementsAre("BenchmarkY", "BenchmarkY-4"));
  EXPECT_THAT(failures(parse(failure + "BenchmarkW 1 5 ns/op\nBenchmarkX/n-64 1 5 ns/op\n")),
              ElementsAre("BenchmarkY"));
}

TEST(Julia, GroupsNestAndTheWrapperIsOptional) {
  EXPECT_THAT(
      shown(parse(R"(["BenchmarkGroup", {"data": {"la": ["BenchmarkTools.BenchmarkGroup", {"data": {
    "mul": ["TrialEstimate", {"time": 2000, "memory": 32, "allocs": 1}], "inf": ["TrialEstimate", {"time": null}]}}]}}])")),
      ElementsAre("la/mul | time* | 2e-06 s", "la/mul | bytes | 32 B", "la/mul | allocations | 1 count"));
}

TEST(Julia, EachLayoutOfATrialGivesItsMedianBytesAndAllocations) {
  for (const char* trial : {"BenchmarkTools.Trial: 9 samples with 1 evaluation per sample.\n Range (min … "
                            "max):  900.000 ns … 3.000 ms  ┊ GC\n"
                            " Time  (median):     2.000 μs  ┊ GC (median): 0.00%\n  900 ns  Histogram: "
                            "frequency by time  3 ms <\n"
                            " Memory estimate: 1.50 KiB, allocs estimate: 3.\n",
                            "BenchmarkTools.Trial:\n  memory estimate:  1.50 KiB\n  allocs estimate:  3\n  "
                            "median time:  2.000 μs (0.00% GC)\n",
                            "BenchmarkTools.Trial: 1 sample with 1 evaluation.\n Single result which took "
                            "2.000 μs (0.00% GC) to evaluate,\n"
                            " with a memory estimate of 1.50 KiB, over 3 allocations.\n"}) {
    EXPECT_THAT(shown(parse(trial)),
                testing::IsSupersetOf({"trial #1 | time* | 2e-06 s", "trial #1 | bytes | 1536 B",
                                       "trial #1 | allocations | 3 count"}));
  }
}

TEST(Julia, BtimeLinesAreNumberedAndReturnValuesIgnored) {
  EXPECT_THAT(
      shown(parse("  5.000 ns (0 allocations: 0 bytes)\n0.25\n  11.500 s (1 allocation: 16 bytes)\n")),
      testing::IsSupersetOf({"btime #1 | time* | 5e-09 s", "btime #2 | time* | 11.5 s"}));
}

TEST(Julia, APrintedGroupNamesItsTrialsAsItsJsonDoes) {
  const Parsed parsed = parse(R"j(Trial(5.000 ns)
results = 3-element BenchmarkTools.BenchmarkGroup:
  tags: []
  "la" => 12-element BenchmarkTools.BenchmarkGroup:
	  tags: ["gpu"]
	  ("mul", 64) => Trial(2.000 μs)
	  ⋮
  "io" => 1-element BenchmarkTools.BenchmarkGroup:
	  tags: []
	  "read" => TrialEstimate(1.500 s)
  "sum" => Trial(3.000 ms)
)j");
  EXPECT_THAT(shown(parsed), ElementsAre("trial #1 | time* | 5e-09 s", "la/(\"mul\", 64) | time* | 2e-06 s",
                                         "io/read | time* | 1.5 s", "sum | time* | 0.003 s"));
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("only some")));
}

TEST(TorchCompare, ThreadsAndEnvironmentsTellRowsApart) {
  EXPECT_THAT(
      shown(parse(R"([------------ add ------------]
                  |  f16  |  f32
1 threads: ---------------------
  (old)  (8, 8)   |  1.5 (! 30%)  |
         (9, 9)   |       |  2.0
  (new)  (8, 8)   |  3.0  |
4 threads: ---------------------
  (old)  (9, 9)   |       |  4.0

Times are in seconds (s).
)")),
      ElementsAre("add / (8, 8) / f16 env=old | time* | 1.5 s", "add / (9, 9) / f32 threads=1 | time* | 2 s",
                  "add / (8, 8) / f16 env=new | time* | 3 s", "add / (9, 9) / f32 threads=4 | time* | 4 s"));
}

TEST(TorchCompare, ATableWithoutItsUnitIsRefused) {
  EXPECT_THAT([] { (void)parse("[-- add --]\n  | f16\n1 threads: --\n      a | 1.0\n"); },
              fails_with("\"add\" has no unit"));
}

TEST(Go, PackagesTellNamesApartAndPrintingSplitsALine) {
  const Parsed parsed = parse(
      "pkg: m/a\nBenchmarkX-4 \t100\t 0.5 ns/op\t 2.00 MB/s\t 1 allocs/op\n"
      "pkg: m/b\nBenchmarkX-4 \thello\nagain\n 100\t 7 ns/op\n"
      "BenchmarkY-4 \t--- FAIL: BenchmarkY-4\nFAIL\n");
  EXPECT_THAT(shown(parsed),
              ElementsAre("m/a BenchmarkX-4 | time* | 5e-10 s", "m/a BenchmarkX-4 | rate | 2000000 B/s^",
                          "m/a BenchmarkX-4 | allocations | 1 count", "m/b BenchmarkX-4 | time* | 7e-09 s"));
  EXPECT_THAT(notes(parsed), ElementsAre("m/b BenchmarkY-4 failed."));
}

TEST(GithubAction, AnEntryWithoutANameIsANote) {
  const Parsed parsed = parse(R"([{"unit": "ms", "value": 1}, {"name": "a", "unit": "sec.", "value": 2},])");
  EXPECT_THAT(shown(parsed), ElementsAre("a | time* | 2 s"));
  EXPECT_THAT(notes(parsed), ElementsAre("A result without a name was left out."));
}

TEST(GithubAction, TheUnitOrTheToolGivesTheDirection) {
  EXPECT_THAT(
      shown(parse(
          R"([{"name": "a", "unit": "req/s", "value": 5, "range": "± 1"}, {"name": "b", "unit": "Percent", "value": "7"}])")),
      ElementsAre("a | rate* | 5 req/s^", "b | Percent* | 7 Percent"));
  EXPECT_THAT(shown(parse(R"(window.BENCHMARK_DATA = {"entries": {"s": [
    {"tool": "customBiggerIsBetter", "benches": [{"name": "score", "value": 1, "unit": "points"}]},
    {"tool": "go", "benches": [{"name": "f", "value": 2, "unit": "ns/op\t 4 B/op"}]}]}})")),
              ElementsAre("score | points* | 1 points^", "f | time* | 2e-09 s"));
}

}  // namespace
}  // namespace culprit::formats

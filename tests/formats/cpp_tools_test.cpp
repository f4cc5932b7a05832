// The traps in the formats of C++ and CUDA tools.

#include <algorithm>

#include "formats/filter.hpp"
#include "readings.hpp"

namespace culprit::formats {
namespace {

std::string google_json(const std::string& rows) {
  return R"({"context": {"num_cpus": 2}, "benchmarks": [)" + rows + "]}";
}

TEST(GoogleBenchmark, RepetitionsAreSamplesAndAggregatesAreNot) {
  EXPECT_THAT(
      shown(parse(google_json(R"(
    {"name": "a", "run_type": "iteration", "real_time": 1, "cpu_time": 9, "time_unit": "ms", "x": NaN},
    {"name": "a", "run_type": "iteration", "real_time": 3000, "time_unit": "us", "bytes_per_second": 8, "y": -Infinity},
    {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 2, "time_unit": "ms"},
    {"name": "a_cv", "run_name": "a", "run_type": "aggregate", "aggregate_name": "cv", "real_time": 0.5, "time_unit": "ns"},
    {"name": "a_BigO", "run_type": "aggregate", "real_coefficient": 4, "time_unit": "ns"})"))),
      ElementsAre("a | time* | 0.001 0.003 s", "a | cpu_time | 0.009 s", "a | bytes_per_second | 8 B/s^"));
}

TEST(GoogleBenchmark, WithAggregatesAloneTheMedianStandsIn) {
  EXPECT_THAT(shown(parse(google_json(R"(
    {"name": "a_mean", "iterations": 3, "real_time": 5, "time_unit": "s"},
    {"name": "a_median", "iterations": 3, "real_time": 4, "time_unit": "s"},
    {"name": "a_stddev", "iterations": 3, "real_time": 1, "time_unit": "s"},
    {"name": "reduce_mean", "iterations": 70, "real_time": 7, "time_unit": "s"})"))),
              testing::UnorderedElementsAre("a | time* | 4 s", "reduce_mean | time* | 7 s"));
}

TEST(GoogleBenchmark, AFailedOrSkippedCaseIsNeverATime) {
  const std::vector<std::string> outputs = {
      google_json(
          R"({"name": "a", "error_occurred": true, "error_message": "no GPU", "real_time": 0, "time_unit": "ns"},
                     {"name": "b", "skipped": true, "skip_message": "big", "real_time": 0, "time_unit": "ns"})"),
      "Benchmark  Time  CPU  Iterations\na  ERROR OCCURRED: 'no GPU'\nb  SKIPPED: 'big'\n",
      "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,"
      "error_message\n"
      "\"a\",,,,,,,,true,\"no GPU\"\n\"b\",,,,,,,,false,\"big\"\n"};
  for (const std::string& output : outputs) {
    EXPECT_THAT(parse(output).readings, IsEmpty());
    EXPECT_THAT(notes(parse(output)), ElementsAre("a failed: no GPU.", "b was skipped: big."));
    EXPECT_THAT(failures(parse(output)), ElementsAre("a"));
  }
}

TEST(GoogleBenchmark, OneFailedRepetitionFailsTheCase) {
  const Parsed parsed =
      parse(google_json(R"({"name": "a", "real_time": 1}, {"name": "a", "error_occurred": true})"));
  EXPECT_THAT(parsed.readings, IsEmpty());
  EXPECT_THAT(failures(parsed), ElementsAre("a"));
}

TEST(GoogleBenchmark, NamesakesStayApartInWhateverOrderTheyRan) {
  EXPECT_THAT(shown(parse(google_json(R"(
    {"name": "a", "family_index": 4, "real_time": 9, "time_unit": "s"},
    {"name": "a", "family_index": 1, "real_time": 1, "time_unit": "s"},
    {"name": "a", "family_index": 4, "real_time": 8, "time_unit": "s"})"))),
              ElementsAre("a #2 | time* | 9 8 s", "a | time* | 1 s"));
}

TEST(GoogleBenchmark, TheConsoleHasCountersWithPrefixesAndNamesWithSpaces) {
  EXPECT_THAT(
      shown(parse(R"(Benchmark          Time        CPU   Iterations UserCounters...
f<int, 2>/8     12.5 us    12.0 us        500 bytes_per_second=2Gi/s miss=1.5m a label
f_BigO          1.00 N     1.00 N
f_RMS              3 %        3 %
)")),
      ElementsAre("f<int, 2>/8 | time* | 1.25e-05 s", "f<int, 2>/8 | cpu_time | 1.2e-05 s",
                  "f<int, 2>/8 | bytes_per_second | 2.14748365e+09 B/s^", "f<int, 2>/8 | miss | 0.0015 "));
}

TEST(GoogleBenchmark, ACounterThatTheConsoleShowsAsARateIsBetterHigher) {
  EXPECT_THAT(shown(parse("Benchmark  Time  CPU  Iterations\nf  1 ns  1 ns  5 rows=2k/s\n")),
              Contains("f | rows | 2000 ^"));
}

TEST(GoogleBenchmark, ItsCsvSurvivesASpreadsheet) {
  const std::string header = "name;iterations;real_time;cpu_time;time_unit;a;b;c;d;e;f;g\n";
  EXPECT_THAT(shown(parse(header + "f;5;1.250;0,5;s;1 024;;;;;;\n")),
              ElementsAre("f | time* | 1250 s", "f | cpu_time | 0.5 s", "f | a | 1024 "));
  std::string tabs = header + "f;5;1.250;0.5;s;;;;;;;\n";
  std::ranges::replace(tabs, ';', '\t');
  EXPECT_THAT(shown(parse(tabs)), Contains("f | time* | 1.25 s"));
}

TEST(GoogleBenchmark, BrokenJsonNamesItsLine) {
  const std::string start = "{\"context\": {\"num_cpus\": 2},\n\"benchmarks\": [\n";
  EXPECT_THAT([&] { (void)parse(start + "{\"name\": \"a"); },
              fails_with("line 3: the JSON of Google Benchmark is cut short"));
  EXPECT_THAT([&] { (void)parse(start + "hello\n{}]}"); },
              fails_with("line 3: the JSON of Google Benchmark is broken at \"hello\"", "CULPRIT_OUTPUT"));
}

TEST(GoogleBenchmark, AFilterThatMatchesNothingIsAnError) {
  EXPECT_THAT([] { (void)parse("Failed to match any benchmarks against regex: Typo\n"); },
              fails_with("filter matches nothing: Typo"));
}

TEST(Nvbench, TheColdGpuMeanDecidesAndStatesWithoutOneAreNotes) {
  const Parsed parsed = parse(R"({"benchmarks": [{"name": "scan", "states": [
    {"name": "N=1", "summaries": [
      {"tag": "nv/cold/walltime", "hint": "duration", "data": [{"name": "value", "value": "9"}]},
      {"tag": "nv/batch/time/gpu/mean", "hint": "duration", "data": [{"name": "value", "value": "1"}]},
      {"tag": "nv/cold/time/gpu/mean", "hint": "duration", "data": [{"name": "value", "value": "2"}]},
      {"tag": "nv/cold/bw/item_rate", "hint": "item_rate", "data": [{"name": "value", "value": "3"}]}]},
    {"name": "N=2", "summaries": [{"tag": "nv/cold/sample_size", "data": [{"name": "value", "value": "0"}]}]},
    {"name": "N=3", "summaries": null, "is_skipped": true, "skip_reason": "too large"}]}]})");
  EXPECT_THAT(shown(parsed),
              ElementsAre("scan [N=1] | nv/batch/time/gpu/mean | 1 s", "scan [N=1] | time* | 2 s",
                          "scan [N=1] | nv/cold/bw/item_rate | 3 items/s^"));
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("throttled"), "scan [N=3] was skipped: too large."));
}

TEST(Nvbench, AnExceptionIsAFailureThoughItIsRecordedAsASkip) {
  for (const char* output :
       {R"({"benchmarks": [{"name": "scan", "states": [
         {"name": "N=1", "is_skipped": true, "skip_reason": "Unexpected error: bad_alloc"},
         {"name": "N=2", "is_skipped": true, "skip_reason": "too large"}]}]})",
        "Run:  [1/2] scan [N=1]\nPass: Cold: 1.0ms GPU, 1.1ms CPU\nFail: Unexpected error: bad_alloc\n"
        "Run:  [2/2] scan [N=2]\nSkip: too large\n"}) {
    EXPECT_THAT(parse(output).readings, IsEmpty());
    EXPECT_THAT(failures(parse(output)), ElementsAre("scan [N=1]"));
  }
}

TEST(Nvbench, TwoStatesWithOneNameAreTwoCasesAndTwoRunsAreSamples) {
  const auto state = [](int seconds) {
    return fmt::format(R"({{"name": "T=I", "summaries": [{{"tag": "nv/cold/time/gpu/mean",
                           "data": [{{"name": "value", "value": {}}}]}}]}})",
                       seconds);
  };
  const std::string json =
      R"({"benchmarks": [{"name": "scan", "states": [)" + state(1) + "," + state(9) + "]}]}\n";
  const std::string log =
      "Run:  [1/2] scan [T=I]\nPass: CpuOnly: 1000.0ms\nRun:  [2/2] scan [T=I]\nPass: CpuOnly: 9000.0ms\n";
  for (const std::string& output : {json, log}) {
    EXPECT_THAT(shown(parse(output + output)),
                ElementsAre("scan [T=I] | time* | 1 1 s", "scan [T=I] #2 | time* | 9 9 s"));
  }
  EXPECT_EQ(filter_arguments("-b {name}", "nvbench", {"scan [T=I]", "scan [T=I] #2"}),
            filter_arguments("-b {name}", "nvbench", {"scan [T=I]"}));
}

TEST(Nvbench, OlderLayoutsGiveTheSameCaseAndMetric) {
  for (
      const char* states :
      {R"j({"N=1": {"summaries": {"Average GPU Time (Cold)": {"value": {"value": "2"}}}}})j",
       R"j([{"description": "N=1", "summaries": [{"name": "Average GPU Time (Cold)", "values": [{"name": "value", "value": 2}]}]}])j"}) {
    EXPECT_THAT(shown(parse(fmt::format(R"({{"benchmarks": [{{"name": "scan", "states": {}}}]}})", states))),
                ElementsAre("scan [N=1] | time* | 2 s"));
  }
}

TEST(Nvbench, ATableWithoutTheLogIsRefusedAndNotTimedAsAWhole) {
  for (const char* table :
       {"Benchmark,Device,Device Name,Skipped,Samples\n", "| Samples | GPU Time | Noise |\n"})
    EXPECT_THAT([&] { (void)parse(table); }, fails_with("nvbench's table", "--json"));
}

TEST(Catch2, SectionsNameACaseAndAFailureIsNoTime) {
  const Parsed parsed = parse(R"(<Catch name="t"><Group><TestCase name="sort"><Section name="a &lt; b">
    <BenchmarkResults name="x" estimatedDuration="9"><mean value="1.5e+03"/><standardDeviation value="2"/></BenchmarkResults>
    <BenchmarkResults name="y"><failed message="boom"/></BenchmarkResults></Section>
    <Section name="c"><Expression success="false"/><BenchmarkResults name="z"><mean value="1"/></BenchmarkResults></Section>
    </TestCase></Group></Catch>)");
  EXPECT_THAT(shown(parsed),
              ElementsAre("sort / a < b / x | time* | 1.5e-06 s", "sort / a < b / x | stddev | 2e-09 s"));
  EXPECT_THAT(notes(parsed), ElementsAre("sort / a < b / y failed: boom.", HasSubstr("an assertion")));
  EXPECT_THAT(failures(parsed), ElementsAre("sort / a < b / y", "sort / c / z"));
}

TEST(Catch2, ACutReportAndTheConsoleReportAreNamed) {
  EXPECT_THAT([] { (void)parse("<Catch2TestRun name=\"t\">\n<TestCase"); }, fails_with("cut short"));
  EXPECT_THAT([] { (void)parse("benchmark name     samples   iterations   estimated\n"); },
              fails_with("console", "--reporter xml"));
}

TEST(Cutlass, ArgumentsThatDifferNameACaseAndWrongResultsAreNoTimes) {
  const Parsed parsed =
      parse(R"(tag,Problem,Provider,OperationKind,Operation,Disposition,Status,m,C,beta,Runtime,GB/s,GFLOPs
v1,1,CUTLASS,gemm,sgemm,not_verified,success,64,f32:row,0,2,1,3
v1,1,CUTLASS,gemm,sgemm,incorrect,success,64,f32:row,1,0.1,,
)");
  EXPECT_THAT(shown(parsed), ElementsAre("sgemm m=64 beta=0 | time* | 0.002 s",
                                         "sgemm m=64 beta=0 | bandwidth | 1.07374182e+09 B/s^",
                                         "sgemm m=64 beta=0 | flops | 3e+09 FLOP/s^"));
  EXPECT_THAT(notes(parsed), ElementsAre("sgemm m=64 beta=1 failed: incorrect."));
}

TEST(Cutlass, AKernelThatDoesNotSupportTheProblemHasNotFailed) {
  EXPECT_THAT(
      failures(parse("Provider,Operation,Disposition,Status,Runtime\nCUTLASS,a,not_supported,success,0\n"
                     "CUTLASS,b,failed,success,0\nCUTLASS,c,incorrect,success,1\n")),
      ElementsAre("b", "c"));
}

TEST(Cutlass, ASpreadsheetsSemicolonsAreReadAndACutRowIsRefused) {
  const std::string table =
      "Provider;Operation;Disposition;Status;Runtime;GFLOPs\nCUTLASS;sgemm;passed;success;2,125";
  EXPECT_THAT(shown(parse(table + ";")), ElementsAre("sgemm | time* | 0.002125 s"));
  EXPECT_THAT([&] { (void)parse(table); }, fails_with("line 2: the row has 5 cells"));
}

TEST(LlamaBench, AllOutputsNameACaseAlikeWhateverColumnsABuildAdds) {
  for (
      const char* output : {
          R"([{"model_type": "7B", "flash_attn": false, "n_prompt": 0, "n_gen": 32, "n_depth": 8, "test_time": "1", "avg_ts": 5},
               {"model_type": "7B", "flash_attn": true, "n_prompt": 0, "n_gen": 32, "n_depth": 8, "test_time": "2", "avg_ts": 6}])",
          "model_type,poll,flash_attn,n_prompt,n_gen,n_depth,avg_ts\n7B,50,0,0,32,8,5\n7B,50,1,0,32,8,6\n",
          "| model | flash_attn | test | t/s |\n|-|-|-|-|\n| 7B | 0 | tg 32 @ d8 | 5.00 ± 0.1 |\nlog\n| 7B | "
          "1 | tg32 @ d8 | 6 ± 0 |\n"}) {
    EXPECT_THAT(shown(parse(output)), ElementsAre("7B tg32 @ d8 flash_attn=0 | rate* | 5 tok/s^",
                                                  "7B tg32 @ d8 flash_attn=1 | rate* | 6 tok/s^"));
  }
}

TEST(LlamaBench, ADamagedRowIsRefusedAndNotPassedOver) {
  const std::string header = "model_type,n_prompt,n_gen,avg_ts\n";
  EXPECT_THAT([&] { (void)parse(header + R"("7B","8","0","12)"); },
              fails_with("line 2: the row ends inside"));
  EXPECT_THAT([&] { (void)parse(header + "7B,2.048,0,12"); }, fails_with("line 2: n_prompt is \"2.048\""));
}

TEST(LlamaBench, AHeaderAloneIsRecognisedAndEmpty) {
  EXPECT_EQ(parse("build_commit,model_type,n_prompt,n_gen,avg_ns,avg_ts\n"), Parsed{.format = "llama-bench"});
}

}  // namespace
}  // namespace culprit::formats

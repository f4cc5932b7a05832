// Which plain lines are results, which are a log, and which tell of a failure.

#include "formats/advice.hpp"
#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(Lines, ASpreadOrSpacesInTheNameDropNoLine) {
  for (const char* line :
       {"gemm f32 200 us", "gemm   f32   200us", "gemm f32: 200 us", "gemm f32 = 200 us",
        "gemm f32 200 us +- 0.3", "gemm f32 200 us ± 0.3 us", "gemm f32 200 us +/- 1.5%",
        "gemm f32 200 ± 3 us", "gemm f32 200±3 us", "gemm f32 2.00e-4 +- 3e-6 s", "gemm f32 200 us (sd 0.3)",
        "gemm f32 200 us (± 2%)", "gemm f32\t200\tus\t±0.3", "gemm f32 : 0.2 ms ± 3 us (10 runs)"}) {
    EXPECT_THAT(shown(parse(line)), ElementsAre("gemm f32 | time* | 0.0002 s")) << line;
  }
  EXPECT_THAT(shown(parse("copy to device 4096 2 GB/s\nscan: 12 ms\ncopy to device 4096 8 MB\n")),
              ElementsAre("copy to device 4096 | rate* | 2e+09 B/s^", "scan | time* | 0.012 s",
                          "copy to device 4096 | bytes | 8000000 B"));
}

TEST(Lines, ANameMayLookLikeOtherThings) {
  for (const std::string name :
       {"f32/mad", "Fused softmax", "forward pass", "3x3 conv", "copy 64 MB", "f<int, 2> big"})
    EXPECT_THAT(shown(parse(name + " 2 s")), ElementsAre(name + " | time* | 2 s"));
  EXPECT_THAT(shown(parse("dropout p=0.1 2 s +- 1")), ElementsAre("dropout p=0.1 | time* | 2 s"));
}

TEST(Lines, BuildAndTestLogsAddNoCase) {
  for (const std::string line : {"Build finished in 3 s",
                                 "Elapsed: 3 s",
                                 "Total Test time (real) =   0.52 sec",
                                 "Time: 1.2 s",
                                 "1/3 Test #1: scan .......   Passed    0.01 sec",
                                 "ok  \texample.com/m\t0.003s",
                                 "Ran 3 tests in 0.001s",
                                 "[INFO] Total time: 3.1 s",
                                 "-- Configuring done (0.4s)",
                                 "Device memory: 45468 MB",
                                 "GPU clock: 1410 MHz",
                                 "Loading weights 1.2 s",
                                 "epoch 3 12.5 ms",
                                 "INFO: warm cache 3 ms",
                                 "scan 1.2 ms 5 GB/s",
                                 "big copy 1,234 ms",
                                 "Median: 1.37 ms",
                                 "cutoff 2.5 sigma",
                                 "timestep 0.005 tau",
                                 "timestep 0.002 ps"}) {
    EXPECT_THAT(shown(parse("copy 1 s\n" + line)), ElementsAre("copy | time* | 1 s")) << line;
  }
}

TEST(Lines, ARemarkInALogDoesNotReplaceTheWholeTime) {
  const std::string log = "reading the mesh\nmesh partition: 0.2 s\nsolving\nconverged\n";
  EXPECT_FALSE(parse(log).recognised());
  EXPECT_THAT(shown(parse(log, {.format = "lines"})), ElementsAre("mesh partition | time* | 0.2 s"));
}

TEST(Lines, ASettingIsReadWhenAskedForAndAMeasuredStepAlways) {
  EXPECT_THAT(shown(parse("cutoff 2.5 sigma", {.format = "lines"})),
              ElementsAre("cutoff | sigma* | 2.5 sigma"));
  EXPECT_THAT(shown(parse("timestep 3 ms")), ElementsAre("timestep | time* | 0.003 s"));
}

TEST(Lines, AFailedCaseGivesNoReading) {
  for (const std::string lines :
       {"big sort FAILED", "big sort FAILED: illegal address", "big sort: ERROR out of memory",
        "big sort: error: no GPU", "big sort failed", "big sort 2 ms FAILED", "big sort ... FAIL",
        "big sort nan ms", "big sort 2 ms\nbig sort: verification FAILED",
        "big sort nan ms\nbig sort 0 GB/s"}) {
    const Parsed parsed = parse("copy 1 s\n" + lines);
    EXPECT_THAT(shown(parsed), ElementsAre("copy | time* | 1 s")) << lines;
    EXPECT_THAT(failures(parsed), ElementsAre("big sort")) << lines;
  }
}

TEST(Lines, AWordOfFailureIsNotAlwaysOne) {
  for (const std::string line : {"copy ERROR 1e-7", "copy: error 0.002", "copy FAILED: 0", "0 tests failed",
                                 "copy failed to pin memory", "copy nan GB/s", "copy nan s"}) {
    const Parsed parsed = parse("copy 1 s\n" + line);
    EXPECT_THAT(shown(parsed), ElementsAre("copy | time* | 1 s")) << line;
    EXPECT_THAT(failures(parsed), IsEmpty()) << line;
  }
}

TEST(Lines, AFailureAloneIsToldButProvesNoFormat) {
  EXPECT_FALSE(parse("sort FAILED").recognised());
  EXPECT_THAT(failures(parse("sort FAILED")), ElementsAre("sort"));
  EXPECT_TRUE(parse("sort FAILED", {.format = "lines"}).recognised());
}

TEST(Lines, TheFormatIsAdvisedOnlyWhereItWouldReadRightly) {
  EXPECT_EQ(case_that_lines_would_read("Elapsed: 3 s\n"), "Elapsed");
  for (const char* text : {"Performance:  130.873  0.183\n", "Created 55296 atoms\nElapsed: 3 s\n",
                           "0  128.0  0.52\n", "a\nMedian: 1 ms\nb\nMedian: 9 ms\n", "Downloaded 12 MB\n"})
    EXPECT_EQ(case_that_lines_would_read(text), std::nullopt) << text;
}

TEST(Steps, TheLastPrintedDigitIsKeptInTheReadingsUnit) {
  const auto step = [](const std::string& text, const Options& options = {}) {
    return parse(text, options).readings.at(0).step;
  };
  EXPECT_DOUBLE_EQ(step("a 3 ms"), 1e-3);
  EXPECT_DOUBLE_EQ(step("a 3 ms\na 2.50 ms\na 3.1 ms"), 1e-5);
  EXPECT_DOUBLE_EQ(step("a 1.5e3 GB/s"), 1e11);
  EXPECT_DOUBLE_EQ(step("a 1,234,567 s"), 1);
  EXPECT_DOUBLE_EQ(step("a 1.234,5 s"), 0.1);
  EXPECT_DOUBLE_EQ(step("t=0.02s", {.regex = RegexRule{R"(t=(\S+))"}}), 0.01);
  EXPECT_DOUBLE_EQ(step("Benchmark  Time  CPU  Iterations\nf  0.003 ms  0.003 ms  5\n"), 1e-6);
  EXPECT_DOUBLE_EQ(step("BenchmarkSum-2 10 5.25 ns/op"), 1e-11);
  EXPECT_DOUBLE_EQ(step("Name (time in ms)  Median\ntest_a  1.0\n"), 1e-4);
  EXPECT_EQ(step(R"([{"name": "a", "unit": "s", "value": 3}])"), 0);
}

}  // namespace
}  // namespace culprit::formats

// The traps in the formats of GPU libraries, inference servers and simulations.

#include "base/files.hpp"
#include "readings.hpp"

namespace culprit::formats {
namespace {

std::vector<std::string> deciding(const std::string& text) {
  Parsed parsed = parse(text);
  std::erase_if(parsed.readings, [](const Reading& reading) { return !reading.decides; });
  return shown(parsed);
}

TEST(TritonReport, TheLabelOrThePlotsNameGivesTheUnit) {
  EXPECT_THAT(deciding("add:\n     p  Triton (Time (ms))\n0  0.125            1.500000\n"),
              ElementsAre("add p=0.125 Triton | time* | 0.0015 s"));
  EXPECT_THAT(deciding("mm-TFLOPS:\n              N    Triton\n0  1.048576e+06  2.500000\n"),
              ElementsAre("mm-TFLOPS N=1048576 Triton | rate* | 2.5e+12 FLOP/s^"));
  EXPECT_THAT(deciding("copy-bandwidth:\n     N  Triton ()\n0  8.0   2.500000\n"),
              ElementsAre("copy-bandwidth N=8 Triton | value* | 2.5 ^"));
  EXPECT_THAT(notes(parse(":\n     N    Triton\n0  8.0  2.500000\n")), ElementsAre(HasSubstr("has no unit")));
}

TEST(TritonReport, AnyOtherFrameIsNotItsReport) {
  EXPECT_FALSE(parse("Weights:\n   layer    weight\n0      1  0.123456\n").recognised());
  EXPECT_EQ(parse("Results:\n   size  time (ms)  max (ms)\n0     1   0.123456  0.223456\n").format, "table");
}

TEST(TritonBench, ABarIsPartOfAnInputAndAFailureShiftsNoColumn) {
  const std::string text = R"(
   (B, D) | Mask    eager-latency    eager-tflops    fused-latency    fused-accuracy
----------------  ---------------  --------------  ---------------  ----------------
(8, 64) |   none     6.5 (±0.14%)            11.5     0.5 (±4.33%)                 0
(9, 64) |   none         CUDA OOM                     0.7 (±1.16%)                 1
)";
  EXPECT_THAT(deciding(text), ElementsAre("eager (B, D) | Mask=(8, 64) | none | time* | 0.0065 s",
                                          "fused (B, D) | Mask=(9, 64) | none | time* | 0.0007 s"));
  EXPECT_EQ(failures(parse(text)).size(), 2U);
}

const std::string nccl_header =
    "#  Rank  0 Pid  7 on 4f2a device  0\n# size count type redop root time algbw busbw #wrong time algbw "
    "busbw #wrong\n";

TEST(NcclTests, ALogInsideARowIsPassedOver) {
  EXPECT_THAT(deciding(nccl_header +
                       "  8  2  float  sum  -14f2a:7:7 [0] NCCL INFO Launch mode 1\n  14.5  0.00  0.00  0" +
                       "node:7:9 [0] NCCL INFO comm\n  1.5e+07  0.00  0.00  N/A\n"),
              ElementsAre("size=8 float sum out-of-place | time* | 1.45e-05 s",
                          "size=8 float sum in-place | time* | 15 s"));
}

TEST(NcclTests, WrongValuesFailTheirHalfOrElseTheTable) {
  EXPECT_THAT(
      failures(parse(nccl_header +
                     "8 2 float -1 14.5 0.1 0.1 3 14.1 0.1 0.1 0\n# Out of bounds values : 3 FAILED\n")),
      ElementsAre("size=8 float out-of-place"));
  const std::string old =
      "# size count type time algbw busbw error time algbw busbw error\n8 2 float 14.5 0.1 0.1 2e-07 14.1 "
      "0.1 0.1 0e+00\n";
  EXPECT_THAT(failures(parse(old)), IsEmpty());
  EXPECT_EQ(failures(parse(old + "# Out of bounds values : 1 FAILED\n")).size(), 2U);
}

TEST(VllmServe, FailedRequestsAreNoSpeed) {
  const std::string banner = "==== Serving Benchmark Result ====\n",
                    rest = "Median TTFT (ms):  0.00\n=========\n";
  EXPECT_THAT(failures(parse(banner + "Successful requests:  0\n" + rest)), ElementsAre("serve"));
  EXPECT_THAT(deciding(banner + "Successful requests:  9\nFailed requests:  1\nMedian ITL (ms):  2.0\n"),
              IsEmpty());
  EXPECT_THAT(
      deciding(banner + "Backend:  sglang\nTraffic request rate:  4.0\nMedian E2E Latency (ms):  2.0\n"),
      ElementsAre("serve rate=4 E2EL | time* | 0.002 s"));
}

TEST(LlamaBatchedBench, ASweepsRowsDifferByTheCacheInJsonToo) {
  EXPECT_THAT(deciding(R"({"pp": 8, "tg": 0, "n_kv": 0, "speed_pp": 40, "speed_tg": 0})"
                       "\n"
                       R"({"pp": 8, "tg": 0, "n_kv": 8, "speed_pp": 30, "speed_tg": 0})"),
              ElementsAre("PP=8 TG=0 N_KV=0 prompt | rate* | 40 tok/s^",
                          "PP=8 TG=0 N_KV=8 prompt | rate* | 30 tok/s^"));
}

TEST(AsvJson, AUnitMaySayWhichWayIsBetter) {
  EXPECT_THAT(deciding(R"json({"result_columns": ["result"], "results": {"track_a": [[2]], "track_b": [[3]]},
      "benchmarks": {"track_a": {"unit": "Seconds (lower is better)"}, "track_b": {"unit": "hits, higher is better"}}})json"),
              ElementsAre("track_a | time* | 2 s", "track_b | hits* | 3 hits^"));
}

TEST(Lammps, TheBreakdownOfARunWithoutStepsIsNoTable) {
  const Parsed parsed = parse(
      "Loop time of 2e-06 on 1 procs for 0 steps with 8 atoms\n"
      "Section | min time | avg time | max time |%varavg| %total\n-------\nPair | 0 | 0 | 0 | 0.0 | 0.00\n");
  EXPECT_THAT(parsed.readings, IsEmpty());
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("0 steps")));
}

TEST(Trtexec, VersionSevenStreamsAndFailure) {
  const std::string start = "&&&& RUNNING TensorRT.trtexec # trtexec --onnx=/models/net.v2.onnx\n";
  const std::string summary =
      "[I] Host Latency\n[I] median: 3 ms (end to end 5 ms)\n[I] throughput: 400 qps\n[I] GPU Compute\n[I] "
      "median: 2 ms\n";
  EXPECT_THAT(deciding(start + summary), ElementsAre("net.v2 | time* | 0.002 s"));
  EXPECT_THAT(deciding(start + "[I] Streams: 2\n" + summary), ElementsAre("net.v2 | rate* | 400 queries/s^"));
  EXPECT_THAT(failures(parse(start + "&&&& FAILED TensorRT.trtexec # trtexec\n")), ElementsAre("net.v2"));
}

TEST(TorchTimer, AListsBlocksAreToldApartByTheirThreads) {
  const std::string mark =
      "<torch.utils.benchmark.utils.common.Measurement object at 0x7f>\nf(x)\n  2.00 ms\n  1 measurement, 9 "
      "runs , ";
  EXPECT_THAT(deciding("[" + mark + "1 thread, " + mark + "4 threads]\n"),
              ElementsAre("f(x) threads=1 | time* | 0.002 s", "f(x) threads=4 | time* | 0.002 s"));
}

TEST(Liger, ItsPrintedJsonGivesTheCsvsNames) {
  EXPECT_THAT(
      deciding(
          R"([{"kernel_name": "pool", "kernel_provider": "liger", "metric_unit": "ms", "x_name": "T", "x_values": [8],
    "y_values_50": [1.5], "kernel_operation_mode": "full", "extra_benchmark_config_str": "{\"H\": 2}"}])"),
      ElementsAre("pool liger full T=8 H=2 | time* | 0.0015 s"));
}

TEST(Liger, ALineBreakInAQuotedCellLosesNoRow) {
  EXPECT_THAT(
      deciding(
          "kernel_name,kernel_provider,metric_unit,x_name,x_value,y_value_50,extra_benchmark_config_str\n"
          "pool,liger,ms,T,8,1.5,\"{\"\"H\"\":\n2}\"\n"
          "loading,\"a quote that never ends\n"
          "pool,liger,ms,T,9,2.5,\"{\"\"H\"\": 2}\"\n"),
      ElementsAre("pool liger T=8 H=2 | time* | 0.0015 s", "pool liger T=9 H=2 | time* | 0.0025 s"));
}

TEST(Cupyx, AWrappedLineKeepsItsTimeOnTheGpu) {
  const std::string line =
      "blur :    CPU: 23.000 us   +/- 1.900 (min: 21.000 / max: 48.000) us     GPU-0: 141.000 us   +/- 2.500 "
      "(min: 137.000 / max: 166.000) us\n";
  for (auto cut = line.find("us") + 2; cut != std::string::npos; cut = line.find(' ', cut + 1)) {
    EXPECT_THAT(deciding(line.substr(0, cut) + "\n" + line.substr(cut)),
                testing::Contains("blur | time* | 0.000141 s"))
        << cut;
  }
}

TEST(BabelStream, WideOrRoundBandwidthsAndAFailedValidation) {
  const std::string table =
      "Function    MB/s  Min (sec)   Max         Average\nCopy        12345678.1230.00163     0.00171     "
      "0.00165\n"
      "Mul         174970      0.00457222  0.00457604  0.00457437\n";
  EXPECT_THAT(deciding(table),
              ElementsAre("Copy | bandwidth* | 1.23456781e+13 B/s^", "Mul | bandwidth* | 1.7497e+11 B/s^"));
  EXPECT_THAT(failures(parse(table + "Validation failed on a[]\n")), ElementsAre("Copy", "Mul"));
  EXPECT_THAT(
      failures(parse("Validation failed on sum. Error 2e-08\n" + table + "Dot  2.000  0.1  0.1  0.1\n")),
      ElementsAre("Dot"));
}

TEST(Cutlass, TheReportAloneGivesWhatItsCsvDoes) {
  const auto text = read_file(SAMPLES "/cutlass-console");
  auto report = text.substr(0, text.find("CSV Results"));
  EXPECT_EQ(parse(report).readings, parse(text, {.format = "cutlass-csv"}).readings);
  report.replace(report.find("Passed"), 6, "Incorrect");
  EXPECT_EQ(failures(parse(report)).size(), 1U);
}

TEST(LlamaBackendOps, ANewParameterRenamesNothingAndALogMayInterrupt) {
  const std::string figures = " 10 runs - 2.00 us/run - 1 kB/run - 1.00 GB/s\n";
  EXPECT_EQ(deciding("ADD(type=f32,ne=[8,1],nf=1): ggml_cuda: warming up\n" + figures),
            deciding("ADD(type=f32,ne=[8,1]):" + figures));
}

TEST(Lammps, ARunThatATimerEndsIsJudgedByItsRateAndItsInputIsNoResult) {
  EXPECT_THAT(deciding("neighbor 0.3 bin\nLoop time of 1e-06 on 1 procs for 0 steps with 9 atoms\nWall time "
                       "limit reached\n"
                       "Loop time of 60.0 on 1 procs for 77 steps with 9 atoms\nPerformance: 5.0 tau/day, "
                       "1.283 timesteps/s\n"),
              ElementsAre("run atoms=9 procs=1 | rate* | 1.283 timesteps/s^"));
}

TEST(Asv, VersionOneHasNoColumns) {
  const Parsed parsed =
      parse(R"({"commit_hash": "ab", "version": 1, "results": {"a.time_x": 2, "a.time_y": null,
    "a.TimeZ": {"params": [["1", "<function f at 0x7f00>"]], "result": [3, 4]}}})");
  EXPECT_THAT(shown(parsed), ElementsAre("a.time_x | time* | 2 s", "a.TimeZ(1) | time* | 3 s",
                                         "a.TimeZ(<function f>) | time* | 4 s"));
  EXPECT_THAT(failures(parsed), ElementsAre("a.time_y"));
}

TEST(StoredSeries, GoOnWhereANewerReaderClaimsTheOutputToo) {
  const std::string timer =
      "<torch.utils.benchmark.utils.common.Measurement object at 0x7f>\nf(x)\n  2.00 ms\n  1 measurement, 9 "
      "runs , 1 thread\n";
  EXPECT_THAT(deciding(timer + "copy 3 us\n"),
              ElementsAre("f(x) | time* | 0.002 s", "copy | time* | 3e-06 s"));
  EXPECT_EQ(parse(timer +
                  "[-- mm --]\n   |  f16\n1 threads: ---\n      a  |  1.0\nTimes are in milliseconds (ms).\n")
                .format,
            "torch-compare");
  EXPECT_THAT(deciding("test a ... bench:  264 ns/iter (+/- 3)\ntest b ... bench:  26,029 ns/iter (+/- 3)\n"),
              testing::UnorderedElementsAre("test a ... bench | time* | 2.64e-07 s",
                                            "test b ... bench | time* | 2.6029e-05 s"));
  EXPECT_THAT(deciding("INFO:root:copy 3 us\n"), ElementsAre("INFO:root:copy | time* | 3e-06 s"));
  EXPECT_EQ(parse("Benchmark  Time\ncopy  3 us\n").format, "lines");
}

}  // namespace
}  // namespace culprit::formats

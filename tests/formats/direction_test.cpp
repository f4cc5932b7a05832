#include "formats/direction.hpp"

#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(Direction, WorkForATimeIsBetterHigherAndKeepsItsUnit) {
  for (const std::string unit :
       {"ns/day", "us/day", "tau/day", "MLUPS", "mlups", "GUPS", "GTEPS", "GOPS", "GCUPS", "tok/gpu/s",
        "MB/gpu/s", "samples/gpu-hour", "GFLOPS/W", "B/cycle", "x"}) {
    EXPECT_THAT(shown(parse("Water 4.5 " + unit)), ElementsAre(fmt::format("Water | {0}* | 4.5 {0}^", unit)));
  }
  EXPECT_THAT(shown(parse("a 3600 ps/hour\nb 1.8x")), ElementsAre("a | rate* | 1 ps/s^", "b | x* | 1.8 x^"));
}

TEST(Direction, CostsAreBetterLower) {
  for (const char* unit :
       {"s", "B", "hours/ns", "days/ns", "s/ps", "cycles", "cycles/byte", "allocs/op", "mJ", "J/tok"})
    EXPECT_EQ(direction_of(unit), Better::lower) << unit;
  for (const char* metric :
       {"allocations", "cache_misses", "miss_rate", "p99_latency", "bandwidth_test_time"})
    EXPECT_EQ(direction_of("", metric), Better::lower) << metric;
  EXPECT_EQ(direction_of("x", "x", "overhead"), Better::lower);
  EXPECT_EQ(direction_of("s", "time", "throughput"), Better::lower);
}

TEST(Direction, ANameTellsWhereTheUnitDoesNot) {
  for (const char* name : {"GFLOPS", "tokens_per_sec", "tokensPerSecond", "tokens per gpu per s",
                           "gemm throughput", "Speed-up vs cuBLAS", "hit_rate", "ns/day", "read_bandwidth",
                           "read/throughput", "bandwidth_gb", "tok_s", "gemm/TFLOPS"}) {
    EXPECT_EQ(direction_of("", name), Better::higher) << name;
    EXPECT_EQ(direction_of("", "value", name), Better::higher) << name;
  }
}

TEST(Direction, IsNotGuessed) {
  for (const char* unit : {"", "score", "points", "widgets", "%", "count", "steps", "groups"})
    EXPECT_EQ(direction_of(unit, unit, "gemm"), std::nullopt) << unit;
  EXPECT_EQ(direction_of("", "value", "bandwidth_test"), std::nullopt);
  EXPECT_EQ(direction_of("", "rows", "throughput"), std::nullopt);
}

TEST(Direction, ASpeedUpBesideTimesIsNoTime) {
  const RegexRule rule{.pattern = R"((?<value>\S+) (?<speedup>\S+))", .unit = "ms"};
  EXPECT_THAT(shown(parse("2 1.5", {.regex = rule})),
              ElementsAre("log | time* | 0.002 s", "log | speedup | 1.5 ^"));
  EXPECT_THAT(shown(parse("[-- add --]\n  | f16 | speedup\n1 threads: --\n      a | 2.0 | 1.5\n"
                          "Times are in seconds (s).")),
              ElementsAre("add / a / f16 | time* | 2 s", "add / a / speedup | x* | 1.5 x^"));
}

}  // namespace
}  // namespace culprit::formats

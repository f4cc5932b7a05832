#include "formats/csv.hpp"
#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(Units, EqualAmountsAreEqualDoubles) {
  EXPECT_EQ(parse_unit("us").convert(990), parse_unit("ms").convert(0.99));
  EXPECT_EQ(parse_unit("GB/s").convert(1.1), parse_unit("MB/sec").convert(1100));
  EXPECT_EQ(parse_unit("KiB").convert(2048), parse_unit("MiB").convert(2));
}

TEST(Lines, RepeatedNamesAreSamplesAndUnitsAreConverted) {
  EXPECT_THAT(shown(parse("copy 990 us\nscan 2 GB/s\ncopy 0.99 ms\nallocs 12 count\n")),
              ElementsAre("copy | time* | 0.00099 0.00099 s", "scan | rate* | 2e+09 B/s^",
                          "allocs | count* | 12 count"));
}

TEST(Lines, AnOrdinaryLogIsNotRecognised) {
  EXPECT_FALSE(parse("Compiled 3 files\nusing 4 threads\nDownloaded 12 MB\nBuild finished in 3 s\n"
                     "warning: 2 things\nStep 1 done\n1 2 3\n[INFO] 3 workers\n")
                   .recognised());
}

TEST(Regex, ARateInALogIsBetterHigherAndLosesItsWarmUp) {
  const RegexRule rule{.pattern = "tok/s: (?<value>[0-9.]+)", .unit = "tok/s", .warmup = 1};
  EXPECT_THAT(shown(parse("tok/s: 3\nachieved tok/s: 131.2\ntok/s: 130.\n", {.regex = rule})),
              ElementsAre("log | rate* | 131.2 130 tok/s^"));
}

TEST(Json, IsFoundBetweenLogLines) {
  EXPECT_THAT(
      shown(parse(
          R"([1/2] go {"context": {}, "benchmarks": [{"name": "a", "x": NaN, "real_time": 2, "time_unit": "ms"}]} bye)")),
      ElementsAre("a | time* | 0.002 s"));
}

TEST(Csv, RowsKnowTheirLines) {
  const auto rows = read_csv("\ufeffa;b\r\n\r\n\"x\ny\"; 2\n\t\nlast;", ';');
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_THAT(rows[0].cells, ElementsAre("a", "b"));
  EXPECT_THAT(rows[1].cells, ElementsAre("x\ny", "2"));
  EXPECT_THAT(rows[2].cells, ElementsAre("last", ""));
  EXPECT_EQ(rows[1].line, 3U);
  EXPECT_EQ(rows[2].line, 6U);
}

TEST(Csv, AnOpenQuoteNamesItsLine) {
  EXPECT_THAT([] { (void)read_csv("a,b\n\"c,d\ne,f\n"); }, fails_with("line 2: a quote is never closed"));
}

}  // namespace
}  // namespace culprit::formats

#include "formats/csv.hpp"
#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(Units, EqualAmountsAreEqualDoubles) {
  EXPECT_EQ(parse_unit("us").convert(990), parse_unit("ms").convert(0.99));
  EXPECT_EQ(parse_unit("GB/s").convert(1.1), parse_unit("MB/sec").convert(1100));
  EXPECT_EQ(parse_unit("KiB").convert(2048), parse_unit("MiB").convert(2));
}

TEST(Units, SpellingsOfOneUnitAgree) {
  const auto one = [](const char* text) {
    return fmt::format("{} {}", parse_unit(text).convert(1), parse_unit(text).name);
  };
  for (const char* text : {"us", "µs", "μs", "usec", "Microseconds", "us/op"})
    EXPECT_EQ(one(text), "1e-06 s");
  for (const char* text : {"tok/s", "tokens/sec", "tokens per second"}) EXPECT_EQ(one(text), "1 tok/s");
  for (const char* text : {"GFLOPS", "GFLOP/s", "gflops/s"}) EXPECT_EQ(one(text), "1000000000 FLOP/s");
  for (const char* text : {"Mb/s", "Mbps", "Mbit/s"}) EXPECT_EQ(one(text), "1000000 bit/s");
  EXPECT_EQ(one("ops/ms"), "1000 ops/s");
  EXPECT_EQ(one("furlongs"), "1 furlongs");
}

TEST(Lines, TheTimeDecidesAmongACasesMetrics) {
  EXPECT_THAT(shown(parse("k 2 GB/s\nk 5 ops/s\nk 3ms\nk 1 KiB\n")),
              ElementsAre("k | rate | 2e+09 B/s^", "k | rate (ops/s) | 5 ops/s^", "k | time* | 0.003 s",
                          "k | bytes | 1024 B"));
}

TEST(Lines, NamingTheFormatTakesLinesThatLookLikeALog) {
  EXPECT_THAT(shown(parse("Spills 3 registers\nlatency: 2 ms\n", {.format = "lines"})),
              ElementsAre("Spills | registers* | 3 registers", "latency | time* | 0.002 s"));
}

TEST(Lines, BetweenTabsANameMayHoldSpaces) {
  EXPECT_THAT(shown(parse("big copy\t2\tms\nrow\t500\t325 ns/op\n")),
              ElementsAre("big copy | time* | 0.002 s"));
}

TEST(Lines, ACommaIsReadOnlyWhereItHasOneMeaning) {
  EXPECT_THAT(shown(parse("a 1,5 s\na 1,234.5 s\na 1.234,5 s")),
              ElementsAre("a | time* | 1.5 1234.5 1234.5 s"));
  EXPECT_THAT([] { (void)parse("\na 1,234 s"); }, fails_with("line 2: the comma in \"1,234\""));
}

TEST(Lines, WhatIsNoTimeIsANote) {
  const Parsed parsed = parse("a nan ms\nb -1 ms\n");
  EXPECT_THAT(parsed.readings, IsEmpty());
  EXPECT_THAT(notes(parsed), ElementsAre("a has no usable time: nan.", "b has no usable time: -0.001."));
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

TEST(Regex, GroupsNameTheCaseTheUnitAndFurtherMetrics) {
  EXPECT_THAT(shown(parse("load took 1,250.5 ms\nsave took 2 s\n",
                          {.regex = RegexRule{R"(^(?P<case>\w+) took (?P<value>\S+) (?P<unit>\w+)$)"}})),
              ElementsAre("load | time* | 1.2505 s", "save | time* | 2 s"));
  const RegexRule rule{.pattern = R"(top1=(?<top1>\S+) top5=(?<top5>\S+))", .better = Better::higher};
  EXPECT_THAT(shown(parse("top1=70 top5=91", {.regex = rule})),
              ElementsAre("log | top1* | 70 ^", "log | top5 | 91 ^"));
}

TEST(Regex, TheValueMayBringItsUnit) {
  EXPECT_THAT(shown(parse("t=5ms\nt=1.5s\n", {.regex = RegexRule{R"(t=(\S+))"}})),
              ElementsAre("log | time* | 0.005 1.5 s"));
}

TEST(Regex, WithoutAUnitAGroupsNameCanTellARate) {
  EXPECT_THAT(shown(parse("got 7", {.regex = RegexRule{R"(got (?<throughput>\d+))"}})),
              ElementsAre("log | throughput* | 7 ^"));
}

TEST(Regex, MistakesAreNamed) {
  const auto reading = [](const RegexRule& rule) { return [=] { (void)parse("x=1\n", {.regex = rule}); }; };
  EXPECT_THAT(reading({"(x"}), fails_with("is not valid"));
  EXPECT_THAT(reading({"x=1"}), fails_with("which group holds the number"));
  EXPECT_THAT(reading({"y=(.)"}), fails_with("matches nothing"));
  EXPECT_THAT(reading({.pattern = "x=(.)", .warmup = 1}),
              fails_with("has 1 sample, and the warm-up drops 1"));
}

TEST(Parse, TwoToolsInOneOutputAreAmbiguousUnlessOneIsNamed) {
  const std::string text = "BenchmarkSum-2 10 5 ns/op\n  7.000 ns (0 allocations: 0 bytes)\n";
  EXPECT_THAT([&] { (void)parse(text); }, fails_with("julia-text and go-bench", "--format"));
  EXPECT_THAT(shown(parse(text, {.format = "go-bench"})), ElementsAre("BenchmarkSum-2 | time* | 5e-09 s"));
}

TEST(Parse, PlainLinesBesideAToolAreMentionedButNotRead) {
  const Parsed parsed = parse("setup 3 s\nBenchmarkSum-2 10 5 ns/op\n");
  EXPECT_EQ(parsed.format, "go-bench");
  EXPECT_THAT(notes(parsed), ElementsAre(HasSubstr("such as for setup")));
}

TEST(Parse, ANamedFormatMustBeKnownAndPresent) {
  EXPECT_THAT([] { check({.format = "gbench"}); }, fails_with("unknown format", "google-benchmark"));
  EXPECT_THAT([] { (void)parse("BenchmarkSum 1 5 ns/op", {.format = "nvbench"}); },
              fails_with("nothing in the format nvbench", "it looks like go-bench"));
  EXPECT_FALSE(parse("copy 1 ms", {.format = "wall"}).recognised());
}

TEST(Parse, OutputBeyondALimitIsRefused) {
  EXPECT_THAT([] { (void)parse(std::string(max_output_bytes + 1, 'x')); }, fails_with("limit of 64 MiB"));
  EXPECT_THAT([] { (void)parse(std::string(max_name_bytes + 1, 'x') + " 1 ms"); },
              fails_with("longer than 4096"));
  EXPECT_FALSE(parse(std::string(100'000, '[')).recognised());
}

TEST(Parse, JsonNumbersAreExactAndAnAbsurdOneIsNoReading) {
  const Parsed parsed = parse(R"([{"name": "a", "unit": "s", "value": 0.10652535172000001},
                                  {"name": "b", "unit": "s", "value": 0.00000000000000000001e-2147483639}])");
  EXPECT_THAT(parsed.readings,
              ElementsAre(testing::Field(&Reading::samples, ElementsAre(0.10652535172000001))));
}

TEST(Parse, Utf16IsNamedAsTheCause) {
  EXPECT_THAT([] { (void)parse({"\xff\xfex\0", 4}); }, fails_with("UTF-16"));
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

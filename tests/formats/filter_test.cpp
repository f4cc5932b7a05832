#include "formats/filter.hpp"

#include "readings.hpp"

namespace culprit::formats {
namespace {

TEST(Filter, NamesStayTextInTheShellAndInARegex) {
  EXPECT_EQ(filter_arguments("--filter='{regex}'", "google-benchmark", {"f<a.b>/8", "it's $(x)"}),
            R"(--filter='^(f<a\.b>/8|it'\''s \$\(x\))$')");
  EXPECT_EQ(filter_arguments("{names} -v", "pytest-benchmark", {"t.py::a[1 2]", "t.py::b[*]"}),
            "'t.py::a[1 2]' 't.py::b[*]' -v");
}

TEST(Filter, EachToolGetsThePartOfTheNameThatItKnows) {
  EXPECT_EQ(filter_arguments("-bench {regex}", "go-bench",
                             {"m/a BenchmarkX/n=1-8", "m/b BenchmarkX-8", "BenchmarkY"}),
            "-bench '^(BenchmarkX|BenchmarkY)$'");
  EXPECT_EQ(filter_arguments("-b {name}", "nvbench", {"a b [Device=0 T=x[2]]", "c d [N=1]"}),
            "-b 'a b' -b 'c d'");
  EXPECT_EQ(filter_arguments("{list}", "catch2-xml", {"sort, fast / small / x", "find it / y"}),
            R"('sort\, fast,find it')");
  EXPECT_THAT(filter_arguments("--kernels={list}", "cutlass-csv", {"sgemm m=8 n=8", "cuBLAS gemm m=8"}),
              testing::ContainsRegex("^--kernels='?sgemm,gemm'?$"));
}

TEST(Filter, APatternWithoutAPlaceholderIsRefused) {
  EXPECT_THAT([] { check_filter("--filter={cases}"); }, fails_with("where the cases go", "{regex}"));
}

}  // namespace
}  // namespace culprit::formats

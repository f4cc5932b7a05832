// Cases that fail or change their names.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class FailingCase : public EngineTest {
 protected:
  // In the words of Go's benchmarks. A time of 0 fails.
  static std::string report(int scan, int sort) {
    const auto line = [](const char* name, int time) {
      return time == 0 ? fmt::format("--- FAIL: {}\n", name)
                       : fmt::format("{}\t100\t{}000 ns/op\n", name, time);
    };
    return "goos: linux\n" + line("BenchmarkScan", scan) + line("BenchmarkSort", sort);
  }
};

TEST_F(FailingCase, AllOfThemAtOnceAreFound) {
  change_at_five(report(1, 2), report(0, 0));
  EXPECT_THAT(blamed(bisect()), ElementsAre(5));
}

TEST_F(FailingCase, OneThatFailedForAWhileIsSteppedAround) {
  print([](int i) { return report(1, i == 4 ? 0 : i < 7 ? 2 : 3); });
  EXPECT_THAT(blamed(bisect()), ElementsAre(7));
}

TEST_F(FailingCase, OneThatWasOnlyRemovedIsACaveat) {
  change_at_five("copy 1.00 ms\nsort 2.00 ms", "copy 1.00 ms");
  const auto result = compare();
  EXPECT_EQ(result.verdict, Verdict::same);
  EXPECT_THAT(result.caveats, ElementsAre(Is(Caveat::only_before)));
}

using Rename = EngineTest;

TEST_F(Rename, APlainOneIsFollowedByEitherName) {
  print([](int i) {
    return fmt::format("copy 1.00 ms\n{} {}.00 ms", i < 3 ? "BM_gemm" : "bm_gemm_f32", i < 6 ? 2 : 3);
  });
  for (const auto& only : std::vector<std::vector<std::string>>{{}, {"BM_gemm"}, {"bm_gemm_f32"}}) {
    config.only_cases = only;
    const auto result = bisect();
    EXPECT_THAT(blamed(result), ElementsAre(6));
    EXPECT_EQ(result.findings.at(0).cases.at(0).name, "bm_gemm_f32");
    EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("Took BM_gemm for bm_gemm_f32")));
  }
}

TEST_F(Rename, SoIsAVersionInAName) {
  print([](int i) {
    return fmt::format("gemm-1.{0}.0/128 {1}.00 ms\ngemm-1.{0}.0/256 9.00 ms", i, i < 5 ? 2 : 3);
  });
  EXPECT_THAT(blamed(bisect()), ElementsAre(5));
}

TEST_F(Rename, AnotherSizeIsNoneAndNoProofOfNoChange) {
  change_at_five("copy 1.00 ms\ngemm/128 2.00 ms", "copy 1.00 ms\ngemm/256 9.00 ms");
  const auto result = bisect();
  EXPECT_EQ(result.outcome, Outcome::inconclusive);
  EXPECT_THAT(blamed(result), ElementsAre());
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("culprit rename gemm/128 gemm/256")));
  config.cases = {{.glob = "gemm/128", .mute = true}};
  EXPECT_EQ(bisect().outcome, Outcome::no_change);
}

TEST_F(Rename, TheConfigMayTellOfOne) {
  change_at_five("copy 1.00 ms\ngemm 2.00 ms", "copy 1.00 ms\nmatmul 3.00 ms");
  config.cases = {{.glob = "gemm", .renamed_to = "matmul"}};
  EXPECT_THAT(blamed(bisect()), ElementsAre(5));
}

}  // namespace

}  // namespace culprit

#include <random>

#include <gmock/gmock.h>

#include "workloads/culprit_timing.hpp"

namespace culprit::timing {
namespace {

using testing::HasSubstr;
using testing::internal::CaptureStderr;
using testing::internal::CaptureStdout;
using testing::internal::GetCapturedStderr;
using testing::internal::GetCapturedStdout;

// Samples work whose times are made up, by a clock that only the work moves.
template <typename Duration>
std::vector<double> collect_fake(Duration duration, const Options& options = {}) {
  double now = 0;
  const auto sample = [&] {
    const double seconds = duration(now);
    now += seconds;
    return seconds;
  };
  return detail::collect(sample, options, [&] { return now; });
}

auto noisy(double seconds, double spread) {
  return [random = std::mt19937(1), noise = std::normal_distribution(seconds, seconds * spread)](
             double) mutable { return noise(random); };
}

TEST(StoppingRule, SteadyWorkStopsEarlyAndNoisierWorkLater) {
  EXPECT_EQ(collect_fake(noisy(1e-4, 1e-5)).size(), 20U);
  EXPECT_THAT(collect_fake(noisy(1e-4, 2e-3)).size(), testing::AllOf(testing::Gt(50U), testing::Lt(500U)));
}

TEST(StoppingRule, HopelessNoiseStopsAtTheLimitOfTimeOrOfSamples) {
  EXPECT_NEAR(collect_fake(noisy(1e-3, 0.1)).size(), 115, 5);
  EXPECT_EQ(collect_fake(noisy(1e-6, 0.1)).size(), 1000U);
}

TEST(StoppingRule, WithoutAPrecisionEvenEqualSamplesRunToTheLimit) {
  EXPECT_EQ(collect_fake([](double) { return 1e-4; }, {.precision = 0, .max_samples = 50}).size(), 50U);
}

TEST(StoppingRule, SlowWorkStillGetsThreeSamples) { EXPECT_EQ(collect_fake(noisy(5, 0.1)).size(), 3U); }

TEST(StoppingRule, TheWarmUpIsLeftOut) {
  EXPECT_THAT(collect_fake([](double now) { return now < 0.004 ? 1e-3 : 1e-4; }), testing::Each(1e-4));
}

TEST(TimingHeader, PrintsEachSampleAsALineInMicroseconds) {
  CaptureStdout();
  detail::print("copy/f32", {0.25, 1.0 / (1 << 30)});
  EXPECT_EQ(GetCapturedStdout(), "copy/f32 250000.000000 us\ncopy/f32 0.000931 us\n");
}

TEST(TimingHeader, ShortWorkIsRepeatedWithinASample) {
  long calls = 0;
  CaptureStdout();
  Suite().host("count", [&] { ++calls; }, {.max_samples = 3, .warm_up_seconds = 0});
  EXPECT_THAT(GetCapturedStdout(), testing::MatchesRegex("(count [0-9]+\\.[0-9]{6} us\n){3}"));
  EXPECT_GT(calls, 4);
}

TEST(TimingHeader, PatternsPickCasesAndTheRestNeverRun) {
  Suite suite({"matmul/*", "sum[8]"});
  EXPECT_TRUE(suite.wants("matmul/f32/nt"));
  EXPECT_TRUE(suite.wants("sum[8]"));
  suite.host("copy", [] { FAIL(); });
}

// What `run` says on standard error, after checking that it failed.
template <typename Cases>
std::string failure_of(std::string pattern, Cases cases) {
  std::string program = "suite";
  char* arguments[] = {program.data(), pattern.data()};
  CaptureStderr();
  EXPECT_EQ(run(2, arguments, cases), 2);
  return GetCapturedStderr();
}

TEST(TimingHeader, MistakesEndTheSuiteWithTheirCause) {
  EXPECT_THAT(failure_of("cpoy", [](Suite& suite) { suite.host("copy", [] {}); }),
              HasSubstr("no case matches \"cpoy\""));
  EXPECT_THAT(failure_of("*", [](Suite& suite) { suite.host("two words", [] {}); }),
              HasSubstr("is not one word"));
  EXPECT_EQ(
      failure_of("*", [](Suite& suite) { suite.host("copy", [] { throw std::runtime_error("no room"); }); }),
      "error: no room\n");
}

}  // namespace
}  // namespace culprit::timing

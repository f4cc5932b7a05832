// "No change" needs a measurement that could have shown one.
#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using namespace testing;

class NoChange : public ProjectTest {
 protected:
  // Two commits with a script each. $n counts the runs of a checkout.
  void scripts(const std::string& before, const std::string& after) {
    add_commits(2, [&](int i) { return "echo >>runs; n=$(wc -l <runs)\n" + (i % 2 == 0 ? before : after); });
  }

  CompareResult compare(int expected_code, const std::string& flags = "") const {
    return ask<CompareResult>("culprit compare HEAD~1 HEAD --seed 1 --run 'sh timings' " + flags,
                              expected_code);
  }
};

TEST_F(NoChange, SetUpLinesAreNoEvidenceAndTheOfferedRegexFindsTheCommit) {
  add_commits(6, [](int i) {
    return fmt::format("mesh 64.5 cells\n[solver] it's done: cost={}", i < 4 ? 600 : 900);
  });
  const auto unsure = bisect("HEAD~5 HEAD --run 'cat timings'", 3);
  ASSERT_THAT(sentences_of(unsure.caveats), ElementsAre(AllOf(HasSubstr("cost=600"), HasSubstr("cost=900"))));
  const auto caveat = sentence_of(unsure.caveats[0]);
  const auto start = caveat.find("--regex");
  const auto offer = caveat.substr(start, caveat.find(" and,") - start);
  EXPECT_THAT(culprits(bisect("HEAD~5 HEAD --run 'cat timings' " + offer)), ElementsAre(commits[4]));
}

// The threshold is one that no noise in the time of the whole command reaches.
TEST_F(NoChange, AToolThatIsTimedAsAWholeDoesNotPassWhileItsFiguresDiffer) {
  scripts("echo solver 1.4, build 7; echo done: late=1 >&2",
          "echo solver 1.9, build 9999; echo done: late=5000 >&2");
  EXPECT_THAT(sentences_of(compare(3, "--threshold 10000%").caveats),
              Contains(HasSubstr("\"done: late=5000\" at HEAD")));
  EXPECT_THAT(sentences_of(compare(0, "--threshold 10000% --format wall").caveats), IsEmpty());
}

TEST_F(NoChange, BesideAMeasurementAConstantIsOnlyACaveatAndAVersionIsNothing) {
  scripts("echo solver 1.4, build 7; echo copy 100 us", "echo solver 1.9, build 9; echo copy 100 us");
  EXPECT_THAT(sentences_of(compare(0).caveats), IsEmpty());
  scripts("echo blocks=64; echo copy 100 us", "echo blocks=128; echo copy 100 us");
  EXPECT_THAT(sentences_of(compare(0).caveats), ElementsAre(HasSubstr("blocks=128")));
  scripts("echo served=$((9000 + n)); echo copy 100 us", "echo served=$((4500 + n)); echo copy 100 us");
  EXPECT_THAT(sentences_of(compare(3).caveats), ElementsAre(HasSubstr("--regex")));
}

TEST_F(NoChange, ACommandThatWritesNoTimingToItsResultsFileIsAnError) {
  scripts("true", "true");
  for (const std::string command :
       {R"(: "$CULPRIT_OUTPUT")", R"(echo {\"benchmarks\":[]} >"$CULPRIT_OUTPUT")"}) {
    const auto done = run(fmt::format("culprit compare HEAD~1 HEAD --run '{}'", command));
    EXPECT_EQ(done.code, 2);
    EXPECT_THAT(done.err, AllOf(HasSubstr("to $CULPRIT_OUTPUT"), HasSubstr("--benchmark-disable")));
    EXPECT_EQ(run(fmt::format("culprit doctor --runs 3 --run '{}'", command)).code, 2);
    EXPECT_EQ(run(fmt::format("culprit run --run '{}' --format wall", command)).code, 0);
    EXPECT_EQ(run(fmt::format("culprit compare HEAD~1 HEAD --run '{}; echo copy 100 us'", command)).code, 0);
  }
}

TEST_F(NoChange, TooFewDigitsCannotShowThatACaseIsTheSame) {
  scripts("echo work 3 ms; echo fine 1.00 ms; echo allocs 3 count",
          "echo work 3 ms; echo fine 1.00 ms; echo allocs 3 count");
  const auto result = compare(3);
  EXPECT_THAT(sentences_of(result.caveats),
              ElementsAre(HasSubstr("work come in steps of 1 ms, too coarse to show a change of 2%. ")));
  EXPECT_EQ(result.cases.at(0).verdict, Verdict::unsure);
  EXPECT_EQ(result.cases.at(1).verdict, Verdict::same);
  EXPECT_EQ(compare(0, "--threshold 40%").verdict, Verdict::same);
  EXPECT_THAT(ask<DoctorResult>("culprit doctor --runs 4 --run 'sh timings'", 0).checks,
              Contains(Field(&Check::detail, HasSubstr("steps of 1 ms"))));
}

TEST_F(NoChange, ACoarseClockShowsThroughManyDigitsUnlessItsSamplesDither) {
  const auto printing = [&](const std::string& samples, const std::string& unit) {
    const auto script = fmt::format("printf 'work %s {}\\n' {}", unit, samples);
    scripts(script, script);
  };
  printing("0.030000 0.030000 0.030000 0.030000 0.030000 0.030000 0.040000", "s");
  EXPECT_THAT(sentences_of(compare(3).caveats), ElementsAre(HasSubstr("steps of 10 ms")));
  printing("33.333 33.333 33.333 33.333 33.333 33.333 25.000", "ops/s");
  EXPECT_THAT(sentences_of(compare(3).caveats), ElementsAre(HasSubstr("too coarse")));
  printing("0.030000 0.030000 0.030000 0.040000 0.040000", "s");
  EXPECT_EQ(compare(0).verdict, Verdict::same);
}

TEST_F(NoChange, ASpeedUpThatComesWithANewAlarmShowsTheLine) {
  scripts("echo BenchmarkA 9 200.0 ns/op; echo max error 0.01; echo 0 failed",
          "echo BenchmarkA 9 100.0 ns/op; echo max error 0.02; echo 0 failed; echo verification FAILED >&2");
  EXPECT_THAT(sentences_of(compare(0).caveats),
              Contains(HasSubstr("HEAD prints \"verification FAILED\", and HEAD~1 does not")));
  scripts("echo BenchmarkA 9 200.0 ns/op; echo mismatch at 3",
          "echo BenchmarkA 9 100.0 ns/op; echo mismatch at 4; echo 0 errors");
  EXPECT_THAT(sentences_of(compare(0).caveats), Not(Contains(HasSubstr("wrong result"))));
}

TEST_F(NoChange, AToolThatExitsWithAnErrorForOneCaseStillReportsTheOthers) {
  const std::string failure = "; echo '--- FAIL: BenchmarkB'; exit 1";
  scripts("echo BenchmarkA 9 100.0 ns/op" + failure, "echo BenchmarkA 9 200.0 ns/op" + failure);
  EXPECT_EQ(compare(1).cases.at(0).name, "BenchmarkA");
  scripts("echo BenchmarkA 9 100.0 ns/op; exit 1", "echo BenchmarkA 9 200.0 ns/op; exit 1");
  EXPECT_THAT(run("culprit compare HEAD~1 HEAD --run 'sh timings'").err, HasSubstr("exited with code 1"));
  scripts("echo copy 2.00 ms", "echo copy 1.00 ms; echo verification FAILED; exit 1");
  EXPECT_THAT(run("culprit compare HEAD~1 HEAD --run 'sh timings'").err, HasSubstr("exited with code 1"));
}

}  // namespace
}  // namespace culprit

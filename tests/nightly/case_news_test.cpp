// What the nightly tells of a case that fails, that falls while nobody has said which way is better, or
// whose runs could not show a change.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fake_nights.hpp"
#include "wording/alerts.hpp"

namespace culprit {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CaseNews : public test::FakeNights {
 protected:
  std::string commit_output(const std::string& output) {
    commit_harmless(1);
    auto commit = repository.commit({{"timings", output}});
    commit_harmless(1);
    return commit;
  }

  // As Google Benchmark writes it.
  std::string commit_sort(double time, bool fails = false) {
    const auto row = [](const char* name, double us, bool error) {
      return fmt::format(
          R"({{"name": "{}", "run_type": "iteration", "iterations": 9, "real_time": {}, "cpu_time": 1, )"
          R"("time_unit": "us"{}}})",
          name, us, error ? R"(, "error_occurred": true, "error_message": "illegal address")" : "");
    };
    return commit_output(fmt::format(R"({{"context": {{}}, "benchmarks": [{}, {}]}})",
                                     row("scan", 100.0625, false), row("sort", time, fails)));
  }

  void fail_and_hear_of_it() {
    commit_sort(200.0625);
    ASSERT_EQ(night().code, 0);
    const auto culprit = commit_sort(200.0625, true);
    const auto done = night();
    EXPECT_EQ(done.code, 1) << done.err;
    ASSERT_THAT(told(), ElementsAre("regression"));
    EXPECT_THAT(done.notices.at(0).title, HasSubstr("made sort fail"));
    EXPECT_EQ(alerts().at(0).commit, culprit);
  }
};

TEST_F(CaseNews, AFailureIsToldOnceAndSoIsItsRepair) {
  fail_and_hear_of_it();
  expect_quiet();
  const auto repair = commit_sort(200.0625);
  EXPECT_THAT(night().notices.at(0).title, HasSubstr("repaired sort"));
  EXPECT_THAT(told(), ElementsAre("fix"));
  EXPECT_EQ(alerts().at(0).fixed_by, repair);
  expect_quiet();
}

TEST_F(CaseNews, ACaseThatComesBackSlowerClosesItsAlertAndOpensAnother) {
  fail_and_hear_of_it();
  commit_sort(260.0625);
  EXPECT_EQ(night().code, 1);
  EXPECT_THAT(told(), ElementsAre("fix", "regression"));
  EXPECT_EQ(alerts().at(0).state, AlertState::fixed);
  EXPECT_NEAR(alerts().at(1).cases.at(0).ratio.value(), 1.3, 1e-3);
  expect_quiet();
}

TEST_F(CaseNews, AFallOfUnknownDirectionIsToldOnce) {
  commit_output("copy 100.000 us\nsolver 100.000 widgets\n");
  ASSERT_EQ(night().code, 0);
  commit_output("copy 70.000 us\nsolver 70.000 widgets\n");
  const auto done = night();
  ASSERT_THAT(told(), ElementsAre("fall"));
  EXPECT_THAT(done.notices.at(0).title, testing::ContainsRegex("Not sure: solver.* fell"));
  EXPECT_THAT(done.notices.at(0).notes, Contains(HasSubstr("better: higher")));
  expect_quiet();
}

TEST_F(CaseNews, RunsThatCouldHideASlowdownAreToldOnceAndNeverCalledClean) {
  commit_output("copy 2 ms\n");
  ASSERT_EQ(night().code, 0);
  commit_harmless();
  const auto first = night();
  ASSERT_THAT(told(), ElementsAre("unsure"));
  EXPECT_THAT(first.notices.at(0).notes, Contains(HasSubstr("too coarse")));

  EXPECT_THAT(headline(night()), HasSubstr("No new commits"));
  commit_harmless();
  const auto later = night();
  EXPECT_EQ(later.code, 0);
  EXPECT_THAT(headline(later), HasSubstr("could have missed a slowdown"));
  EXPECT_THAT(told(), IsEmpty());

  commit_output("copy 2.000 ms\n");
  night();
  commit_harmless();
  EXPECT_THAT(headline(night()), HasSubstr("Nothing is newly slower"));
  commit_output("copy 2 ms\n");
  night();
  commit_harmless();
  night();
  EXPECT_THAT(told(), ElementsAre("unsure"));
}

}  // namespace
}  // namespace culprit

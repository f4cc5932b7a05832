// A month of nights on one branch. Each thing that happens gets one right notice, and the other nights get
// none.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fake_nights.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Month : public test::FakeNights {
 protected:
  // As a real machine does, this one reads a little differently each night.
  void dusk() {
    constexpr std::array wobble{1.0, 1.015, 0.99, 1.02, 0.985};
    set_machine(machine * wobble.at(nights++ % wobble.size()));
  }

  void quiet_night() {
    dusk();
    SCOPED_TRACE(fmt::format("night {}", nights));
    const auto done = night();
    EXPECT_EQ(done.code, 0);
    EXPECT_THAT(done.notices, IsEmpty());
    EXPECT_EQ(done.err, "");
    EXPECT_THAT(told(), IsEmpty());
  }

  void quiet_nights(int count) {
    for (int i = 0; i < count; ++i) {
      commit_harmless();
      quiet_night();
    }
  }

  // Returns the alert that the notice is about, if any.
  Alert night_that_tells(const std::string& event, int code) {
    dusk();
    SCOPED_TRACE(fmt::format("night {}", nights));
    const auto done = night();
    EXPECT_EQ(done.code, code) << done.err;
    EXPECT_THAT(told(), ElementsAre(event));
    return done.alerts.empty() ? Alert{} : done.alerts.front();
  }

  double machine = 1;
  std::size_t nights = 0;
};

MATCHER_P2(IsSlower, name, ratio, "") {
  return arg.name == name && std::abs(arg.ratio.value_or(0) - ratio) < 1e-3;
}

TEST_F(Month, EachEventGetsOneRightNoticeAndQuietNightsGetNone) {
  quiet_night();  // the first
  quiet_nights(2);
  quiet_night();  // no new commits

  commit_harmless(3);
  const auto wider_tile = commit_part("tile", "attention", 1.18);
  commit_harmless(4);
  auto alert = night_that_tells("regression", 1);
  EXPECT_EQ(alert.commit, wider_tile);
  EXPECT_THAT(alert.cases, ElementsAre(IsSlower("attention", 1.18)));
  quiet_nights(2);

  const auto before_staging = commit_harmless();
  const auto staging = commit_part("staging", "copy", 1.30);
  commit_harmless();
  EXPECT_EQ(night_that_tells("regression", 1).commit, staging);
  quiet_nights(1);

  commit_harmless();
  const auto narrower_tile = commit_part("tile", "attention", 1);
  commit_harmless();
  alert = night_that_tells("fix", 0);
  EXPECT_EQ(alert.commit, wider_tile);
  EXPECT_EQ(alert.fixed_by, narrower_tile);
  quiet_nights(1);

  const auto less_staging = commit_part("staging", "copy", 1.12);
  commit_harmless();
  alert = night_that_tells("partial_fix", 0);
  EXPECT_EQ(alert.state, AlertState::open);
  EXPECT_EQ(alert.gains.at(0).finding.commit(), less_staging);
  EXPECT_THAT(alert.cases, ElementsAre(IsSlower("copy", 1.12)));

  commit_part("prefetch", "attention", 0.9);  // a gain that nobody waited for
  quiet_night();

  for (int step = 1; step <= 6; ++step) {
    commit_part(fmt::format("check {}", step), "scan", 1.005);
    if (step != 4) {
      quiet_night();
      continue;
    }
    alert = night_that_tells("regression", 1);
    EXPECT_EQ(alert.cause.by, Mover::creep);
    EXPECT_EQ(alert.commit, std::nullopt);
    EXPECT_THAT(alert.cases, ElementsAre(IsSlower("scan", 1.020)));
  }

  machine = 1.25;
  commit_harmless();
  alert = night_that_tells("environment", 0);
  EXPECT_EQ(alert.commit, std::nullopt);
  EXPECT_EQ(alert.cases.size(), 3U);
  quiet_nights(2);

  const auto upstream =
      repository.git(fmt::format("commit-tree -p {0} -m 'Add nothing' {0}^{{tree}}", before_staging));
  repository.git(fmt::format("rebase -q --onto {} {}", upstream, before_staging));
  night_that_tells("force_push", 0);
  const auto rebased_staging =
      repository.git("log --format=%H --grep='Change staging' --reverse | head -n 1");
  EXPECT_NE(rebased_staging, staging);
  quiet_nights(2);

  repository.commit({{"broken", "yes"}}, "Break the build");
  night_that_tells("broken", 2);
  commit_harmless();
  dusk();
  EXPECT_EQ(night().code, 2);
  EXPECT_THAT(told(), IsEmpty());
  repository.git("rm -q broken");
  quiet_nights(3);

  EXPECT_EQ(nights, 30U);
  const auto all = alerts();
  ASSERT_EQ(all.size(), 4U);
  EXPECT_EQ(all[0].state, AlertState::fixed);
  EXPECT_EQ(all[1].state, AlertState::open);
  EXPECT_EQ(all[1].commit, rebased_staging);
  EXPECT_EQ(all[2].state, AlertState::open);
  EXPECT_EQ(all[3].state, AlertState::environment);
}

}  // namespace
}  // namespace culprit

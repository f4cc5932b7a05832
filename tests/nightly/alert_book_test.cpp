// What moves mean for alerts, anchors and the machine, with no measuring.
#include "watch/nightly/alert_book.hpp"

#include <random>

#include <gmock/gmock.h>

#include "watch/nightly/anchors.hpp"
#include "watch/nightly/levels.hpp"
#include "wording/alerts.hpp"

namespace culprit::watch {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

const config::Config settings;

Move step(const std::string& commit, double before, double after, const std::string& subject = "") {
  const auto verdict = after > before ? Verdict::slower : Verdict::faster;
  return {.finding = {.place = AmongCommits{{commit}, {{commit, subject.empty() ? commit : subject}}},
                      .cases = {{"bench", "copy", "time", "s", verdict, before, after, after / before}}}};
}

Move creep(double before, double after) {
  return {.by = Mover::creep, .finding = {.cases = step("", before, after).finding.cases}};
}

class Book : public testing::Test {
 protected:
  // Enters one night's moves, and returns the news by alert.
  std::vector<std::pair<long, Occasion>> night(const std::vector<Move>& moves) {
    auto standing = alerts;
    std::erase_if(standing, [](const auto& one) { return one.alert.state == AlertState::fixed; });
    AlertBook book(settings, standing);
    for (const auto& move : moves) book.enter(move);
    std::vector<std::pair<long, Occasion>> news;
    for (auto& entry : book.close()) {
      if (entry.alert.id == 0) entry.alert.id = std::ssize(alerts) + 1;
      alerts.resize(std::max<std::size_t>(alerts.size(), entry.alert.id));
      alerts[entry.alert.id - 1] = entry;
      if (entry.news) news.emplace_back(entry.alert.id, *entry.news);
    }
    return news;
  }

  std::vector<TrackedAlert> alerts;
};

TEST_F(Book, ACulpritThatIsFoundAgainIsNoNews) {
  EXPECT_THAT(night({step("a", 100, 120)}), ElementsAre(Pair(1, Occasion::regression)));
  EXPECT_THAT(night({step("a", 100, 121)}), IsEmpty());
}

TEST_F(Book, ASlowdownThatIsWonBackTheSameDayIsNoNews) {
  EXPECT_THAT(night({step("a", 100, 120), step("b", 120, 90)}), IsEmpty());
}

TEST_F(Book, AGainGoesToTheAlertOfItsSizeAndNotToTheNewest) {
  night({step("a", 100, 120), step("b", 120, 180)});
  EXPECT_THAT(night({step("c", 180, 150)}), ElementsAre(Pair(1, Occasion::fix)));
  EXPECT_FALSE(alerts[1].alone);
}

TEST_F(Book, ACostThatWasAddedIsWonBackByTheSameAmount) {
  night({step("a", 100, 120), step("b", 120, 170)});
  EXPECT_THAT(night({step("c", 170, 150)}), ElementsAre(Pair(1, Occasion::fix)));
}

TEST_F(Book, ARevertSaysWhichOfTwoEqualAlertsItCloses) {
  night({step("a", 100, 150), step("b", 150, 225)});
  EXPECT_THAT(night({step("c", 225, 150, "Revert \"a\"")}), ElementsAre(Pair(1, Occasion::fix)));
}

TEST_F(Book, ALargeGainClosesOneAlertAndPartOfAnother) {
  night({step("a", 100, 150), step("b", 150, 165)});
  EXPECT_THAT(night({step("c", 165, 125)}),
              ElementsAre(Pair(1, Occasion::partial_fix), Pair(2, Occasion::fix)));
  EXPECT_NEAR(alerts[0].alert.cases.at(0).ratio.value(), 1.25, 1e-9);
}

TEST_F(Book, UndoingAnAcceptedSlowdownLeavesAnOpenOneOpen) {
  night({step("a", 100, 110), step("b", 110, 165)});
  alerts[1].alert.state = AlertState::accepted;
  EXPECT_THAT(night({step("c", 165, 110)}), IsEmpty());
  EXPECT_EQ(alerts[0].alert.state, AlertState::open);
}

TEST_F(Book, ACreepThatGoesOnIsToldAgainOnlyAtFourTimesItsSize) {
  EXPECT_EQ(night({creep(100, 102.1)}).size(), 1U);
  EXPECT_THAT(night({creep(102.1, 104.2)}), IsEmpty());
  EXPECT_THAT(night({creep(104.2, 106.4)}), IsEmpty());
  EXPECT_THAT(night({creep(106.4, 109)}), ElementsAre(Pair(1, Occasion::regression)));
  EXPECT_NEAR(alerts[0].alert.cases.at(0).ratio.value(), 1.09, 1e-9);
}

TEST_F(Book, ACreepShowsItsPresentSizeBetweenItsNotices) {
  night({creep(100, 106)});
  auto deeper = creep(106, 120);
  deeper.to = "tonight";
  EXPECT_THAT(night({deeper}), IsEmpty());
  EXPECT_THAT(headline(alerts[0].alert), testing::HasSubstr("..tonight made copy 20.0% slower"));
  EXPECT_NEAR(alerts[0].alert.cause.finding.cases.at(0).ratio.value(), 1.2, 1e-9);
  night({creep(120, 110)});
  EXPECT_THAT(headline(alerts[0].alert), testing::HasSubstr("Left: copy 10.0% slower"));
}

TEST_F(Book, ARepairWinsNothingBackForAnOlderSlowdown) {
  auto mend = step("b", 200, 120);
  mend.finding.cases[0].before = mend.finding.cases[0].ratio = std::nullopt;
  mend.finding.cases[0].fails = true;
  night({step("a", 100, 120)});
  EXPECT_THAT(night({mend}), IsEmpty());
}

TEST_F(Book, ATimeoutIsFixedByTheCommitThatEndsIt) {
  auto hang = step("a", 100, 200), mend = step("b", 200, 100);
  hang.finding.cases[0].after = hang.finding.cases[0].ratio = std::nullopt;
  mend.finding.cases[0].before = mend.finding.cases[0].ratio = std::nullopt;
  night({hang});
  EXPECT_THAT(night({mend}), ElementsAre(Pair(1, Occasion::fix)));
}

TEST(Anchors, AYearOfStepsLeavesFewAnchorsAndTheUntouchedCasesKeepTheOldest) {
  Anchors anchors;
  move_anchor(anchors, {{.name = "steady"}}, "0", 0);
  for (long night = 1; night <= 365; ++night) {
    move_anchor(anchors, {{.name = std::to_string(night % 40)}}, std::to_string(night), night);
    thin_out(anchors);
  }
  EXPECT_EQ(anchors.size(), most_anchors);
  EXPECT_EQ(anchors.front().commit, "0");
  EXPECT_THAT(unanchored(anchors, {{.name = "steady"}, {.name = "7"}}), IsEmpty());
}

// Six runs of a case, whose processes differ by `spread`.
Levels measure(std::mt19937& random, double level, double spread) {
  Round round;
  std::lognormal_distribution luck(0.0, spread);
  for (int run = 0; run < 6; ++run)
    round.runs.push_back(
        {.commit = "c", .readings = {{.case_name = "copy", .samples = {level * luck(random)}}}});
  return levels_of(settings, {round}, "c");
}

TEST(Levels, AShiftOfARateKeepsItsDirection) {
  const auto rate = [](double value) { return Levels{{.higher_is_better = true, .value = value}}; };
  const auto found = shifts(settings, rate(100), rate(70), false);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].verdict, Verdict::slower);
  EXPECT_TRUE(found[0].higher_is_better);
}

TEST(Levels, YearsOfOrdinaryNoiseAreNoShiftAndASlowerMachineIs) {
  for (const double spread : {0.003, 0.03, 0.1}) {
    std::mt19937 random(1);
    std::lognormal_distribution weather(0.0, 0.01 + spread / 4);
    auto earlier = measure(random, 1, spread);
    int alarms = 0;
    for (int night = 0; night < 1000; ++night) {
      const double level = weather(random);
      const auto base = measure(random, level, spread), again = measure(random, level, spread);
      alarms +=
          !shifts(settings, earlier, base, false).empty() && !shifts(settings, earlier, again, false).empty();
      auto head = measure(random, level, spread);
      learn_noise(settings, earlier, base, head);
      earlier = head;
    }
    EXPECT_EQ(alarms, 0) << spread;
    EXPECT_EQ(shifts(settings, earlier, measure(random, 1.15 + 10 * spread, spread), false).size(), 1U)
        << spread;
  }
}

}  // namespace
}  // namespace culprit::watch

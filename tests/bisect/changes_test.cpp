#include "bisect/changes.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <gmock/gmock.h>

namespace culprit::bisect {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

struct Level {
  std::size_t length;
  double value;
};

std::vector<double> series_of(const std::vector<Level>& levels, double noise, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<double> values;
  for (const Level& level : levels) {
    for (std::size_t i = 0; i < level.length; ++i)
      values.push_back(level.value * std::exp(noise * normal(random)));
  }
  return values;
}

auto step(std::size_t index, double before, double after) {
  return FieldsAre(index, DoubleNear(before, 0.02 * before), DoubleNear(after, 0.02 * after));
}

constexpr ChangePolicy among_500_series{.false_alarm_rate = 0.01 / 500};

TEST(Changes, NamesTheFirstValueOfEachNewLevel) {
  const auto values = series_of({{100, 1}, {60, 1.1}, {140, 0.9}}, 0.01);
  EXPECT_THAT(find_changes(values, among_500_series), ElementsAre(step(100, 1, 1.1), step(160, 1.1, 0.9)));
}

TEST(Changes, SeesARegressionThatWasFixedWithinDays) {
  const auto values = series_of({{400, 1}, {4, 1.5}, {400, 1}}, 0.01);
  EXPECT_THAT(find_changes(values, among_500_series), ElementsAre(step(400, 1, 1.5), step(404, 1.5, 1)));
}

TEST(Changes, SeesAStepThreeValuesAgo) {
  const auto values = series_of({{300, 1}, {3, 1.2}}, 0.01);
  EXPECT_THAT(find_changes(values, among_500_series), ElementsAre(step(300, 1, 1.2)));
}

TEST(Changes, SeesAPlainStepInAShortHistory) {
  EXPECT_THAT(find_changes(series_of({{5, 1}, {4, 1.2}}, 0.01), {}), ElementsAre(step(5, 1, 1.2)));
}

TEST(Changes, SeesADoublingThatIsHalfFixedFourValuesLater) {
  EXPECT_THAT(find_changes(series_of({{4, 10}, {4, 20}, {4, 15}}, 0.01), {}),
              ElementsAre(step(4, 10, 20), step(8, 20, 15)));
}

TEST(Changes, SeesShortLevelsThatComeAndGoAmongManySeriesAndBesideAnOutlier) {
  auto values = series_of({{5, 10}, {4, 20}, {3, 10}, {4, 30}}, 0.005);
  values[1] = 900;
  EXPECT_THAT(find_changes(values, among_500_series),
              ElementsAre(step(5, 10, 20), step(9, 20, 10), step(12, 10, 30)));
}

TEST(Changes, SeesAnExactCountRiseFromZero) {
  EXPECT_THAT(find_changes(series_of({{4, 0}, {3, 2}}, 0), among_500_series),
              ElementsAre(FieldsAre(4, 0, 2)));
}

TEST(Changes, AnOutlierNeitherMakesNorMovesAStep) {
  auto values = series_of({{50, 1}, {50, 1.1}}, 0.005);
  values[10] = values[45] = values[99] = 200;
  EXPECT_THAT(find_changes(values, {}), ElementsAre(step(50, 1, 1.1)));
}

TEST(Changes, AStepUnderTheThresholdIsLeftOut) {
  const auto values = series_of({{100, 1}, {100, 1.01}}, 0.001);
  EXPECT_THAT(find_changes(values, {}), IsEmpty());
  EXPECT_THAT(find_changes(values, {.threshold = 0.005}), ElementsAre(step(100, 1, 1.01)));
}

TEST(Changes, ASlowDriftIsNoStep) {
  auto values = series_of({{600, 1}}, 0.001);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= 1 + 0.0002 * static_cast<double>(i);
  EXPECT_THAT(find_changes(values, {}), IsEmpty());
}

TEST(Changes, ASteepDriftIsNoStepAndHidesNone) {
  const auto drifting = [](std::vector<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] *= std::pow(1.003, i);
    return values;
  };
  EXPECT_THAT(find_changes(drifting(series_of({{200, 1}}, 0.005)), {}), IsEmpty());
  EXPECT_THAT(find_changes(drifting(series_of({{120, 1}, {80, 1.1}}, 0.005)), {}),
              ElementsAre(testing::Field(&ChangePoint::index, 120)));
}

TEST(Changes, AConstantOrTinySeriesHasNone) {
  for (const std::size_t length : {0, 1, 5, 6, 100}) {
    EXPECT_THAT(find_changes(series_of({{length, 7}}, 0), {.threshold = 0}), IsEmpty());
  }
}

TEST(Changes, ShuffledSeriesRaiseFewerFalseAlarmsThanAllowed) {
  constexpr unsigned trials = 200;
  for (const std::vector<Level>& levels : {std::vector<Level>{{12, 1}},
                                           {{60, 1}},
                                           {{30, 1}, {30, 2}},
                                           {{50, 1}, {3, 9}, {3, 80}},
                                           {{4, 10}, {4, 20}, {4, 15}},
                                           {{10, 1}, {10, 2}}}) {
    unsigned alarms = 0;
    for (unsigned seed = 0; seed < trials; ++seed) {
      auto values = series_of(levels, 0.05, seed);
      std::shuffle(values.begin(), values.end(), std::mt19937(seed));
      alarms += find_changes(values, {.threshold = 0, .false_alarm_rate = 0.02}).empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 0.02 * trials);
  }
}

}  // namespace
}  // namespace culprit::bisect

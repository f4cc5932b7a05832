#include "bisect/statistics/level.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace culprit::bisect {
namespace {

constexpr double kTiny = 1e-30;        // far below any measurement, so that only zero comes near it
constexpr double kTimeoutLevel = 200;  // the level of 1e57, far above any measurement
constexpr double kRounding = 1e-10;    // 102 against 100 reaches a threshold of 2%

double orientation(const Case& measured) { return measured.higher_is_better ? -1 : 1; }

}  // namespace

double timeout_value(const Case& measured) {
  return orientation(measured) * std::numeric_limits<double>::infinity();
}

double level_of(double value, const Case& measured) {
  const double magnitude = std::min(std::log1p(std::abs(value) / kTiny), kTimeoutLevel);
  return orientation(measured) * std::copysign(magnitude, value);
}

double ratio_of(double shift, const Case& measured) { return std::exp(orientation(measured) * shift); }

bool has_ratio(double shift) { return std::abs(shift) < -std::log(kTiny) / 2; }

double margin(const Case& measured, Direction direction) {
  const double threshold = std::max(measured.threshold, 10 * kRounding);
  const bool rises = sign(direction) * orientation(measured) > 0;
  // Nothing falls by 100% or more, so such a threshold is read as the same factor both ways.
  return (rises || threshold >= 1 ? std::log1p(threshold) : -std::log1p(-threshold)) - kRounding;
}

bool reaches_threshold(double shift, const Case& measured) {
  return std::abs(shift) >= margin(measured, direction_of(shift));
}

}  // namespace culprit::bisect

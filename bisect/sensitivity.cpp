#include "bisect/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "bisect/evidence/schedule.hpp"
#include "bisect/statistics/level.hpp"
#include "bisect/statistics/noise.hpp"
#include "bisect/statistics/numbers.hpp"
#include "bisect/statistics/rank_test.hpp"

namespace culprit::bisect {
namespace {

// The chance that a run outranks another when it is `shift` worse: that of the noise staying above -shift.
double chance_to_outrank(std::span<const double> levels, double shift, double blur) {
  double chance = 0;
  for (const double one : levels) {
    for (const double other : levels) {
      chance += std::erfc((other - one - shift) / (blur * std::numbers::sqrt2)) / 2;
    }
  }
  return chance / square(static_cast<double>(levels.size()));
}

// The pairs after which the rank test has `needed` evidence 9 times in 10.
double pairs_to_show(double chance, double needed) {
  // Blocks give about this much more evidence than as many lone pairs. An approximation, for advice only.
  constexpr double kGainOverPairs = 1.4;
  constexpr double kLostOnOtherBets = 1;  // in nats: the best bet holds roughly 1/e of the stake
  constexpr double kNineInTen = 1.2816;   // the standard normal's 90th percentile
  const double gain = kGainOverPairs * (std::numbers::ln2 - entropy(chance));
  // Evidence is about z^2 / 2 for a z that varies by 1, and varies less as the groups come apart.
  const double luck = kNineInTen * 2 * std::sqrt(chance * (1 - chance));
  const double pairs = square(std::sqrt(2 * (needed + kLostOnOtherBets)) + luck) / 2 / std::max(gain, 1e-9);
  return std::max(pairs, static_cast<double>(RankTest::pairs_for(needed)));
}

}  // namespace

std::optional<Sensitivity> sensitivity(std::span<const double> summaries, double threshold, double confidence,
                                       std::size_t cases) {
  constexpr std::size_t kFewest = 3;  // the fewest that give two differences
  constexpr std::size_t kMost = 100;  // a judgement; the work grows with its square
  if (summaries.size() < kFewest) return std::nullopt;
  const Case measured{.threshold = threshold};
  std::vector<double> levels;
  std::vector<double> differences;
  for (const double value : summaries.last(std::min(kMost, summaries.size()))) {
    const double level = level_of(value, measured);
    if (!levels.empty()) differences.push_back(level - levels.back());
    levels.push_back(level);
  }
  const double needed =
      -std::log((1 - confidence) / 2 / static_cast<double>(std::max<std::size_t>(cases, 1)));
  if (std::all_of(differences.begin(), differences.end(),
                  [](double difference) { return difference == 0; })) {
    return Sensitivity{.runs_for_threshold = static_cast<std::size_t>(2 * std::ceil(needed / std::log(4)))};
  }

  const double spread = Noise::learn(differences, 1e-9).spread();
  const double blur = spread / std::sqrt(static_cast<double>(levels.size()));  // for the runs not yet seen
  const auto pairs_for = [&](double shift) {
    return pairs_to_show(chance_to_outrank(levels, shift, blur), needed);
  };
  constexpr double kWidening = 1.05;  // the answer's resolution, by judgement
  double smallest = spread / 10;
  while (has_ratio(smallest) && pairs_for(smallest) > kComparisonAllowance.most_pairs) smallest *= kWidening;
  return Sensitivity{
      .noise = spread / std::numbers::sqrt2,
      .smallest_change = std::expm1(smallest),
      .runs_for_threshold = static_cast<std::size_t>(2 * std::ceil(pairs_for(margin(measured))))};
}

}  // namespace culprit::bisect

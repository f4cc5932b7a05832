#include "bisect/statistics/rank_test.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"

namespace culprit::bisect {
namespace {

struct Bet {
  double boldness;  // best at about 12 (p - 1/2), where p is the chance that a run outranks another
  std::array<double, 3> stakes;  // by aim
};

// From a shift of a third of the noise up to a clean separation. A change is most often clean. A margin
// that is clean is shown at once whatever the stake, so those stakes favour the hard cases. The figures are
// judgements: any stakes that sum to 1 are fair, so they affect only cost.
constexpr std::array<Bet, 4> kPortfolio{
    {{1.6, {0.25, 0.03, 0.7}}, {3.5, {0.15, 0.03, 0.2}}, {8, {0.1, 0.04, 0.05}}, {80, {0.5, 0.9, 0.05}}}};

// The logarithm of the mean of exp(-rate * losses) over all rankings of n against m runs, where `losses`
// is Mann and Whitney's count. Its generating function is a Gaussian binomial coefficient.
double log_mean_payout(std::size_t n, std::size_t m, double rate) {
  double log_mean = 0;
  for (std::size_t i = 1; i <= n; ++i) {
    const auto few = static_cast<double>(i);
    const auto many = static_cast<double>(m + i);
    log_mean += std::log(std::expm1(-rate * many) / std::expm1(-rate * few) * few / many);
  }
  return log_mean;
}

// A tie counts half. That is the mean over the ways to break it, so by convexity the bets stay fair.
double losses(const std::vector<double>& differences, Direction direction, double shift) {
  const auto [first, last] = std::equal_range(differences.begin(), differences.end(), shift);
  const auto lost = direction == Direction::worse ? first - differences.begin() : differences.end() - last;
  return static_cast<double>(lost) + static_cast<double>(last - first) / 2;
}

}  // namespace

void RankTest::add(std::span<const double> before, std::span<const double> after) {
  if (before.empty() || after.empty()) return;
  Block& block = blocks_.emplace_back();
  block.differences.reserve(before.size() * after.size());
  for (const double earlier : before) {
    for (const double later : after) block.differences.push_back(later - earlier);
  }
  std::sort(block.differences.begin(), block.differences.end());
  for (std::size_t bet = 0; bet < kBets; ++bet) {
    block.rate[bet] = kPortfolio[bet].boldness / static_cast<double>(before.size() + after.size() + 1);
    block.price[bet] = log_mean_payout(before.size(), after.size(), block.rate[bet]);
  }
  pairs_ += std::min(before.size(), after.size());
}

double RankTest::shift() const {
  std::vector<double> all;
  for (const Block& block : blocks_)
    all.insert(all.end(), block.differences.begin(), block.differences.end());
  return all.empty() ? 0 : median(std::move(all));
}

double RankTest::evidence(Direction direction, double shift, Aim aim) const {
  constexpr double kOverwhelming = 500;  // keeps exp() finite
  std::array<double, kBets> log_wealth{};
  double most = 1;
  for (const Block& block : blocks_) {
    const double lost = losses(block.differences, direction, shift);
    double wealth = 0;
    for (std::size_t bet = 0; bet < kBets; ++bet) {
      log_wealth[bet] -= block.rate[bet] * lost + block.price[bet];
      const double stake = kPortfolio[bet].stakes.at(static_cast<std::size_t>(aim));
      wealth += stake * std::exp(std::min(log_wealth[bet], kOverwhelming));
    }
    most = std::max(most, wealth);
  }
  return std::log(most);
}

std::optional<double> RankTest::bound(Direction direction, double needed, Aim aim) const {
  // Evidence only falls as the shift moves in `direction`, and only at a difference that was seen.
  constexpr double kJustShort = 1e-12;
  std::vector<double> edges;
  for (const Block& block : blocks_) {
    for (const double difference : block.differences) edges.push_back(sign(direction) * difference);
  }
  std::sort(edges.begin(), edges.end());
  const auto unproven = std::partition_point(edges.begin(), edges.end(), [&](double edge) {
    return evidence(direction, sign(direction) * (edge - kJustShort), aim) >= needed;
  });
  if (unproven == edges.begin()) return std::nullopt;
  return sign(direction) * *std::prev(unproven);
}

std::size_t RankTest::pairs_for(double needed, Aim aim) {
  constexpr std::size_t kLargestBlock = 12;  // a judgement; affects only cost
  std::size_t pairs = 1;
  for (; pairs < kLargestBlock; ++pairs) {
    RankTest clean;
    clean.add(std::vector<double>(pairs, 0), std::vector<double>(pairs, 1));
    if (clean.evidence(Direction::worse, 0, aim) >= needed) break;
  }
  return pairs;
}

}  // namespace culprit::bisect

#include "bisect/locate/offsets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <optional>

#include "bisect/locate/model.hpp"
#include "bisect/statistics/level.hpp"
#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {
namespace {

struct OffsetSize {
  double deviation;
  double prior;
};

// Event-timed cases have shown no offsets, and host-timed ones up to 0.5%. Larger ones are allowed for. The
// priors are judgements, and the scenarios with offsets in docs/method.md measure what follows from them.
constexpr std::array<OffsetSize, 6> kOffsetSizes{
    {{0, 0.55}, {0.002, 0.2}, {0.005, 0.18}, {0.01, 0.055}, {0.02, 0.012}, {0.04, 0.003}}};

using Column = std::vector<double>;

double dot(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// How much of their builds' offsets two contrasts share.
double overlap(const Contrast& a, const Contrast& b) {
  return int{a.to == b.to} + int{a.from == b.from} - int{a.to == b.from} - int{a.from == b.to};
}

// The contrasts as one Gaussian vector, for one size of offsets.
class Gaussian {
 public:
  // `errors` has how far each contrast is from the favourite hypothesis.
  Gaussian(std::span<const Contrast> contrasts, const Column& errors, const Series& series, double deviation)
      : covariance_(contrasts.size()) {
    // The chance that a pair is far out, which a Gaussian would not forgive. A judgement.
    constexpr double kWild = 0.05;
    constexpr double kFinest = 1e-5;  // keeps the matrix invertible for exact counts
    for (std::size_t row = 0; row < contrasts.size(); ++row) {
      for (std::size_t column = 0; column <= row; ++column) {
        covariance_.at(row, column) = square(deviation) * overlap(contrasts[row], contrasts[column]);
      }
      double& variance = covariance_.at(row, row);
      variance += square(series.noise.spread()) / contrasts[row].pairs + square(kFinest);
      const double excess = square(errors[row]) / variance;
      const double log_chance_if_wild = std::min(2.0, contrasts[row].pairs) * std::log(kWild);
      // A count's small errors are offsets. A large one is a step that the hypotheses have yet to learn of.
      const bool may_be_wild = !series.exact || std::abs(errors[row]) > 2 * kOffsetReach;
      if (may_be_wild && excess > 1 && (excess - 1 - std::log(excess)) / 2 > -log_chance_if_wild) {
        variance *= excess;
        log_chance_of_wild_ += log_chance_if_wild;
      }
      shifts_.push_back(contrasts[row].shift);
    }
    log_determinant_ = covariance_.factorise().value();
    whitened_ = whiten(shifts_);
  }

  // With the steps' sizes integrated out. Empty if the contrasts cannot tell the steps apart.
  [[nodiscard]] std::optional<double> log_likelihood(const std::vector<Column>& steps, double least) const {
    SymmetricMatrix precision(steps.size());
    Column pull;
    for (std::size_t row = 0; row < steps.size(); ++row) {
      const Column whitened = whiten(steps[row]);
      for (std::size_t column = 0; column <= row; ++column)
        precision.at(row, column) = dot(whitened, steps[column]);
      pull.push_back(dot(whitened_, steps[row]));
    }
    const auto log_precision = precision.factorise();
    if (!log_precision) return std::nullopt;
    Column sizes = pull;
    precision.solve(sizes);
    double result = (dot(sizes, pull) - dot(whitened_, shifts_) - log_determinant_ - *log_precision) / 2;
    for (const double size : sizes)
      result += std::log(2 * std::numbers::pi) / 2 + log_size_prior(size, least);
    return result + log_chance_of_wild_;
  }

 private:
  [[nodiscard]] Column whiten(Column column) const {
    covariance_.solve(column);
    return column;
  }

  SymmetricMatrix covariance_;
  Column shifts_;
  Column whitened_;
  double log_determinant_ = 0;
  double log_chance_of_wild_ = 0;
};

double crossing(const Hypothesis::Term& term, const Contrast& contrast) {
  return int{term.reaches(contrast.to.node)} - int{term.reaches(contrast.from.node)};
}

Column errors_of(const Hypothesis& hypothesis, std::span<const Contrast> contrasts) {
  Column errors;
  for (const Contrast& contrast : contrasts) {
    double& error = errors.emplace_back(contrast.shift);
    for (const auto& term : hypothesis.terms) error -= crossing(term, contrast) * term.shift;
  }
  return errors;
}

}  // namespace

std::vector<double> weigh_with_offsets(std::span<const Hypothesis> hypotheses,
                                       std::span<const Contrast> contrasts, const Series& series) {
  const Column errors = errors_of(hypotheses.front(), contrasts);
  std::vector<Gaussian> gaussians;
  gaussians.reserve(kOffsetSizes.size());
  for (const OffsetSize& size : kOffsetSizes)
    gaussians.emplace_back(contrasts, errors, series, size.deviation);

  std::vector<double> scores;
  for (const Hypothesis& hypothesis : hypotheses) {
    std::vector<Column> steps;
    for (const auto& term : hypothesis.terms) {
      Column& column = steps.emplace_back();
      for (const Contrast& contrast : contrasts) column.push_back(crossing(term, contrast));
    }
    for (std::size_t size = 0; size < kOffsetSizes.size(); ++size) {
      const auto fit = gaussians[size].log_likelihood(steps, margin(series.measured));
      scores.push_back(fit.value_or(std::numeric_limits<double>::lowest()) + hypothesis.log_prior +
                       std::log(kOffsetSizes[size].prior));
    }
  }
  const std::vector<double> shares = shares_of(scores);
  std::vector<double> totals(hypotheses.size());
  for (std::size_t i = 0; i < shares.size(); ++i) totals[i / kOffsetSizes.size()] += shares[i];
  return totals;
}

}  // namespace culprit::bisect

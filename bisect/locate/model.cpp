#include "bisect/locate/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bisect/statistics/level.hpp"
#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {

double Model::level(const Layout& layout, std::size_t index) const {
  double level = 0;
  for (const Jump& jump : jumps) level += layout.regions[jump.region].reaches[index] ? jump.shift : 0;
  return level;
}

const Jump* Model::jump_in(std::size_t region) const {
  const auto found =
      std::find_if(jumps.begin(), jumps.end(), [&](const Jump& j) { return j.region == region; });
  return found == jumps.end() ? nullptr : &*found;
}

double log_size_prior(double shift, double least) {
  constexpr double kBreadth = 10;  // two directions, and in each a factor of about e^5, by judgement
  return -std::log(kBreadth * (std::abs(shift) + least));
}

// One robust regression, solved by iteratively reweighted least squares.
class Fitter::Problem {
 public:
  Problem(const Fitter& fitter, std::span<const Jump> jumps, std::optional<Jump> pinned)
      : fitter_(fitter), normal_(jumps.size()) {
    rows_.reserve(fitter.points_.size());
    terms_.reserve(fitter.points_.size() * jumps.size());
    for (std::size_t index = 0; index < fitter.points_.size(); ++index) {
      Row row{.point = fitter.points_[index], .first = terms_.size()};
      if (pinned) row.point.shift -= fitter.crossings_[pinned->region][index] * pinned->shift;
      for (std::size_t jump = 0; jump < jumps.size(); ++jump) {
        const signed char crossing = fitter.crossings_[jumps[jump].region][index];
        if (crossing != 0) terms_.push_back({jump, static_cast<double>(crossing)});
      }
      row.last = terms_.size();
      rows_.push_back(row);
    }
  }

  // Improves `shifts` and returns their score without the regions' priors. With `trusting`, the first
  // pass believes every contrast, which escapes from a start that has written off the wrong ones.
  std::optional<double> solve(std::vector<double>& shifts, bool trusting) {
    constexpr int kPasses = 8;  // a judgement; the loop ends sooner once it has settled
    const double settled = fitter_.noise_.scale / 20;
    std::optional<double> log_determinant;
    std::vector<double> next(shifts.size());
    for (int pass = 0; pass < kPasses; ++pass) {
      weigh(shifts, trusting && pass == 0, next);
      log_determinant = normal_.factorise();
      if (!log_determinant) return std::nullopt;
      normal_.solve(next);
      double moved = 0;
      for (std::size_t i = 0; i < next.size(); ++i) moved += std::abs(next[i] - shifts[i]);
      shifts.swap(next);
      if (moved < settled && !(trusting && pass == 0)) break;
    }
    return log_volume(shifts, *log_determinant) - loss(shifts);
  }

  // Whether some contrast that a jump could explain is far from the fit.
  [[nodiscard]] bool has_outliers(const std::vector<double>& shifts) const {
    return std::any_of(rows_.begin(), rows_.end(), [&](const Row& row) {
      return row.first != row.last && square(error(row, shifts)) > 4 * row.point.width;
    });
  }

 private:
  struct Term {
    std::size_t jump;
    double sign;
  };
  struct Row {
    Point point;
    std::size_t first = 0;  // its terms
    std::size_t last = 0;
  };

  [[nodiscard]] double error(const Row& row, const std::vector<double>& shifts) const {
    double error = row.point.shift;
    for (std::size_t t = row.first; t < row.last; ++t) error -= terms_[t].sign * shifts[terms_[t].jump];
    return error;
  }

  void weigh(const std::vector<double>& shifts, bool trusting, std::vector<double>& right_side) {
    normal_.clear();
    std::fill(right_side.begin(), right_side.end(), 0);
    for (const Row& row : rows_) {
      if (row.first == row.last) continue;
      const double misfit = trusting ? 0 : square(error(row, shifts));
      const double weight = row.point.pairs * (fitter_.noise_.degrees + 1) / (row.point.width + misfit);
      for (std::size_t t = row.first; t < row.last; ++t) {
        right_side[terms_[t].jump] += weight * terms_[t].sign * row.point.shift;
        for (std::size_t u = row.first; u <= t; ++u) {
          normal_.at(terms_[t].jump, terms_[u].jump) += weight * terms_[t].sign * terms_[u].sign;
        }
      }
    }
  }

  // Any pair may be wild, however calm the runs have been so far, so its say is limited.
  [[nodiscard]] double loss(const std::vector<double>& shifts) const {
    constexpr double kWildLoss = 5;  // in nats: about one pair in 100, by judgement
    double total = 0;
    for (const Row& row : rows_) {
      const double excess = std::log(1 + square(error(row, shifts)) / row.point.width) / 2;
      total += row.point.pairs * std::min((fitter_.noise_.degrees + 1) * excess, kWildLoss + excess);
    }
    return total;
  }

  // Laplace's approximation to the integral over the sizes: the price of each free parameter.
  [[nodiscard]] double log_volume(const std::vector<double>& shifts, double log_determinant) const {
    if (shifts.empty()) return 0;
    const double typical_error = std::exp(-log_determinant / 2 / static_cast<double>(shifts.size()));
    const double width = std::sqrt(2 * std::numbers::pi) * typical_error;
    double volume = 0;
    for (const double shift : shifts) {
      volume += std::log(width) + log_size_prior(shift, fitter_.margin_ / 2 + width);
    }
    return volume;
  }

  const Fitter& fitter_;
  std::vector<Row> rows_;
  std::vector<Term> terms_;
  SymmetricMatrix normal_;
};

Fitter::Fitter(const Layout& layout, std::span<const Contrast> contrasts, const Series& series,
               std::vector<double> log_priors)
    : crossings_(layout.regions.size()),
      log_priors_(std::move(log_priors)),
      noise_(series.noise),
      margin_(margin(series.measured)) {
  for (const Contrast& contrast : contrasts) {
    const auto from = layout.index_of(contrast.from.node);
    const auto to = layout.index_of(contrast.to.node);
    if (!from || !to) continue;
    // One pair follows the noise itself. Many follow its divergence, which is wider.
    const double width = square(noise_.scale) * (noise_.degrees + (contrast.pairs > 1 ? 3 : 0.5));
    points_.push_back({contrast.shift, contrast.pairs, width});
    for (std::size_t region = 0; region < crossings_.size(); ++region) {
      const std::vector<bool>& reaches = layout.regions[region].reaches;
      crossings_[region].push_back(static_cast<signed char>(int{reaches[*to]} - int{reaches[*from]}));
    }
  }
}

std::optional<Model> Fitter::fit(std::vector<Jump> jumps, std::optional<Jump> pinned) const {
  Problem problem(*this, jumps, pinned);
  std::vector<double> shifts;
  shifts.reserve(jumps.size());
  for (const Jump& jump : jumps) shifts.push_back(jump.shift);
  std::optional<double> score = problem.solve(shifts, false);
  if (!score || problem.has_outliers(shifts)) {
    std::vector<double> afresh(shifts.size());
    const auto other_score = problem.solve(afresh, true);
    if (other_score > score) shifts = afresh;
    score = std::max(score, other_score);
  }
  if (!score) return std::nullopt;
  for (std::size_t i = 0; i < jumps.size(); ++i) jumps[i].shift = shifts[i];
  if (pinned) jumps.push_back(*pinned);
  for (const Jump& jump : jumps) *score += log_priors_[jump.region];
  if (jumps.empty()) *score += kLogOddsOfNoJump;
  return Model{std::move(jumps), *score};
}

}  // namespace culprit::bisect

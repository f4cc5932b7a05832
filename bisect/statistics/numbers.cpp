#include "bisect/statistics/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/normal.hpp>

namespace culprit::bisect {

std::vector<double> shares_of(std::span<const double> log_weights) {
  const double largest = *std::max_element(log_weights.begin(), log_weights.end());
  std::vector<double> shares;
  shares.reserve(log_weights.size());
  for (const double log_weight : log_weights) shares.push_back(std::exp(log_weight - largest));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

double entropy(double p) { return p <= 0 || p >= 1 ? 0 : -p * std::log(p) - (1 - p) * std::log(1 - p); }

double normal_quantile(double tail) { return -boost::math::quantile(boost::math::normal(), tail); }

void SymmetricMatrix::clear() { std::fill(cells_.begin(), cells_.end(), 0); }

std::optional<double> SymmetricMatrix::factorise() {
  constexpr double kRoundingError = 1e-13;  // some hundreds of times a double's precision
  double log_determinant = 0;
  for (std::size_t row = 0; row < size_; ++row) {
    double* const cells = &cells_[row * size_];
    for (std::size_t column = 0; column < row; ++column) {
      const double* const above = &cells_[column * size_];
      cells[column] = (cells[column] - std::inner_product(cells, cells + column, above, 0.0)) / above[column];
    }
    const double pivot = cells[row] - std::inner_product(cells, cells + row, cells, 0.0);
    if (pivot <= kRoundingError * cells[row]) return std::nullopt;
    cells[row] = std::sqrt(pivot);
    log_determinant += std::log(pivot);
  }
  return log_determinant;
}

void SymmetricMatrix::solve(std::span<double> values) const {
  double* const x = values.data();
  const double* const cells = cells_.data();
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column < row; ++column) x[row] -= cells[row * size_ + column] * x[column];
    x[row] /= cells[row * size_ + row];
  }
  for (std::size_t row = size_; row-- > 0;) {
    for (std::size_t below = row + 1; below < size_; ++below) x[row] -= cells[below * size_ + row] * x[below];
    x[row] /= cells[row * size_ + row];
  }
}

}  // namespace culprit::bisect

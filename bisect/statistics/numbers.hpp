// Small pieces of arithmetic that the statistics share.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace culprit::bisect {

[[nodiscard]] constexpr double square(double x) { return x * x; }

// Turns logarithms of weights into shares that sum to 1.
[[nodiscard]] std::vector<double> shares_of(std::span<const double> log_weights);

// The entropy, in nats, of a choice between two that goes one way with probability `p`.
[[nodiscard]] double entropy(double p);

// The z that a standard normal variable exceeds with probability `tail`.
[[nodiscard]] double normal_quantile(double tail);

// A small symmetric positive definite matrix, of which only the lower triangle is used.
class SymmetricMatrix {
 public:
  explicit SymmetricMatrix(std::size_t size) : size_(size), cells_(size * size) {}

  double& at(std::size_t row, std::size_t column) { return cells_[row * size_ + column]; }
  void clear();

  // Replaces the matrix by its Cholesky factor, which solve() needs. Returns the logarithm of the
  // determinant, or nothing if the matrix is singular.
  [[nodiscard]] std::optional<double> factorise();

  // Replaces `values` by the inverse of the matrix times them.
  void solve(std::span<double> values) const;

 private:
  std::size_t size_;
  std::vector<double> cells_;
};

}  // namespace culprit::bisect

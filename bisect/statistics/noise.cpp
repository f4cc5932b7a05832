#include "bisect/statistics/noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "base/averages.hpp"
#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {
namespace {

constexpr int kIterations = 5;  // a judgement: each fit starts from a median, and only steers

struct Tail {
  double degrees;
  double log_height;  // of the density at 0, for a scale of 1
};
// From Cauchy's tails to fairly light ones, by judgement. The heights follow from Student's density.
constexpr std::array<Tail, 3> kTails{{{1, -1.1447}, {2, -1.0397}, {5, -0.9686}}};

// Expectation-maximisation, from `noise.scale`.
Noise fit_scale(std::span<const double> sizes, Noise noise, double least_scale) {
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double weighted = 0;
    double weights = 0;
    for (const double size : sizes) {
      const double weight = 1 / (noise.degrees + square(size / noise.scale));
      weighted += weight * square(size);
      weights += weight;
    }
    noise.scale = std::max(least_scale, std::sqrt(weighted / weights));
  }
  return noise;
}

double log_likelihood(std::span<const double> sizes, const Noise& noise, const Tail& tail) {
  double sum = 0;
  for (const double size : sizes) sum += std::log1p(square(size / noise.scale) / noise.degrees);
  return static_cast<double>(sizes.size()) * (tail.log_height - std::log(noise.scale)) -
         (noise.degrees + 1) / 2 * sum;
}

// A coarse clock gives many ties, which say nothing of how far its readings jump.
double coarseness(std::vector<double> sizes) {
  const std::size_t all = sizes.size();
  std::erase(sizes, 0.0);
  const bool coarse = 4 * sizes.size() >= all && 4 * sizes.size() <= 3 * all;
  return coarse ? *std::min_element(sizes.begin(), sizes.end()) / 2 : 0;
}

}  // namespace

Noise Noise::learn(std::span<const double> differences, double least_scale) {
  if (differences.empty()) return {.scale = least_scale};
  std::vector<double> sizes;
  for (const double difference : differences) sizes.push_back(std::abs(difference));
  const double least = std::max(least_scale / 2, coarseness(sizes));
  const double start = std::max(least, median(sizes));
  Noise best;
  double best_fit = -std::numeric_limits<double>::infinity();
  for (const Tail& tail : kTails) {
    const Noise noise = fit_scale(sizes, {.scale = start, .degrees = tail.degrees}, least);
    const double fit = log_likelihood(sizes, noise, tail);
    if (fit > best_fit) best = noise;
    best_fit = std::max(fit, best_fit);
  }
  // A few runs often look calmer than the machine is.
  best.scale = std::max(least_scale, best.scale * (1 + 2 / static_cast<double>(sizes.size())));
  return best;
}

double Noise::spread() const { return scale * std::sqrt((degrees + 3) / (degrees + 1)); }

double Noise::centre(std::span<const double> differences) const {
  double centre = median({differences.begin(), differences.end()});
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double weighted = 0;
    double weights = 0;
    for (const double difference : differences) {
      const double weight = 1 / (degrees + square((difference - centre) / scale));
      weighted += weight * difference;
      weights += weight;
    }
    centre = weighted / weights;
  }
  return centre;
}

// Exact for one degree of freedom, and right for small errors with any number.
double Noise::divergence(double error) const {
  return (degrees + 1) / 2 * std::log1p(square(error / scale) / (degrees + 3));
}

}  // namespace culprit::bisect

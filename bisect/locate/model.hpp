// An account of one case's contrasts as a few steps, each somewhere in a region of the graph.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bisect/evidence/contrasts.hpp"
#include "bisect/locate/partition.hpp"

namespace culprit::bisect {

// A step in the timings. (A Step is what the search does next.)
struct Jump {
  std::size_t region = 0;
  double shift = 0;
};

// Somebody saw a change, and the ends seem to differ, so a model with no jump at all starts behind. The odds,
// about 1 to 7, are a judgement.
constexpr double kLogOddsOfNoJump = -2;

struct Model {
  std::vector<Jump> jumps;
  double score = 0;  // the logarithm of its posterior probability, up to a constant

  // What it says of the built commit at that index, relative to a revision that has none of the jumps.
  [[nodiscard]] double level(const Layout& layout, std::size_t index) const;
  [[nodiscard]] const Jump* jump_in(std::size_t region) const;
};

// The logarithm of the prior density of a jump's size: each order of magnitude above `least` is as likely.
[[nodiscard]] double log_size_prior(double shift, double least);

// Sizes jumps to fit the contrasts, and scores the result.
class Fitter {
 public:
  // `log_priors` has, for each region, the logarithm of the prior odds that it holds a jump.
  Fitter(const Layout& layout, std::span<const Contrast> contrasts, const Series& series,
         std::vector<double> log_priors);

  [[nodiscard]] std::size_t regions() const { return log_priors_.size(); }
  [[nodiscard]] double log_prior(std::size_t region) const { return log_priors_[region]; }

  // Starts from the sizes given. `pinned` is a further jump, whose size stays. Empty if the contrasts
  // cannot tell two of the jumps apart, or do not see one.
  [[nodiscard]] std::optional<Model> fit(std::vector<Jump> jumps, std::optional<Jump> pinned = {}) const;

 private:
  struct Point {
    double shift;
    double pairs;
    double width;  // the squared error at which the tail begins
  };
  class Problem;

  std::vector<Point> points_;
  std::vector<std::vector<signed char>> crossings_;  // by region and point: the sign with which it shows
  std::vector<double> log_priors_;
  Noise noise_;
  double margin_;
};

}  // namespace culprit::bisect

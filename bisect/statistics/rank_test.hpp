// The sequential test on which every promise rests.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bisect/statistics/level.hpp"

namespace culprit::bisect {

// Bets, block after block, that the runs of one build outrank those of another. A block is some runs of
// each in random order. If the builds do not differ then every ranking of a block is equally likely,
// whatever the machine did meanwhile, so the bets are fair, and the chance that they ever multiply their
// stake by E is at most 1 / E (Ville's inequality). "Evidence" is the logarithm of that E.
class RankTest {
 public:
  // What the stakes are spread for: to show that there is a shift, that there is one which leaves the two
  // builds' runs wholly apart, or that it keeps within a margin. It is chosen before the runs.
  enum class Aim { change, plain_change, margin };

  // Takes the levels of one block. A block that lacks either side says nothing.
  void add(std::span<const double> before, std::span<const double> after);

  // How many runs the shorter side of each block had, in all.
  [[nodiscard]] std::size_t pairs() const { return pairs_; }

  // The median of the differences within blocks (Hodges and Lehmann's estimate); 0 without any.
  [[nodiscard]] double shift() const;

  // The most evidence there has been that the true shift lies beyond `shift` in `direction`.
  [[nodiscard]] double evidence(Direction direction, double shift = 0, Aim aim = Aim::change) const;

  // The farthest shift in `direction` that the true one lies beyond, with `needed` evidence.
  [[nodiscard]] std::optional<double> bound(Direction direction, double needed, Aim aim) const;

  // The fewest runs a side with which one block can give `needed` evidence.
  [[nodiscard]] static std::size_t pairs_for(double needed, Aim aim = Aim::change);

 private:
  static constexpr std::size_t kBets = 4;

  struct Block {
    std::vector<double> differences;  // of each run after from each run before, ascending
    std::array<double, kBets> rate;   // what each bet gains from a difference that goes its way
    std::array<double, kBets> price;  // what makes it fair
  };

  std::vector<Block> blocks_;
  std::size_t pairs_ = 0;
};

}  // namespace culprit::bisect

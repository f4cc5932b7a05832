// The likeliest model of a case, the models that compete with it, and the runs that would decide.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bisect/locate/model.hpp"

namespace culprit::bisect {

// Adds, moves and drops jumps until no single such change makes the model likelier.
[[nodiscard]] Model likeliest_model(const Fitter& fitter);

// Models with their probabilities, which sum to 1. The first is the one that the others challenge.
struct Rivals {
  std::vector<Model> models;
  std::vector<double> shares;

  [[nodiscard]] double doubt() const { return 1 - shares.front(); }
};

// Where else the jump in `region` could be, or whether it is there at all. A rival that moves it has it last.
[[nodiscard]] Rivals rivals_for_place(const Fitter& fitter, const Model& best, std::size_t region);

// Whether `best` misses a jump of size `least` or more.
[[nodiscard]] Rivals rivals_for_remainder(const Fitter& fitter, const Model& best, double least);

struct Match {
  NodeId one = 0;
  NodeId other = 0;
  double information = 0;  // in nats, from one pair of runs
};

// The two built commits on whose difference the rivals disagree most. `one` is among `references`.
[[nodiscard]] Match most_telling_match(const Rivals& rivals, const Layout& layout, const Noise& noise,
                                       std::span<const NodeId> references);

}  // namespace culprit::bisect

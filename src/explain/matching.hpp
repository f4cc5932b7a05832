#pragma once

#include <vector>

#include "explain/loop.hpp"

namespace culprit::explain {

// The kernels that do one job in two revisions. Each side is their sum, under the name and shape of the one
// that takes longest. A side that has none has a count of 0.
struct Match {
  Work before;
  Work after;
  bool related = true;  // False for the kernels that were left over, with nothing in common
};

// What becomes of the kernels without a counterpart: one match of all against all, or one each.
enum class Leftovers { pooled, apart };

// Matches every kernel of the two: by name and shape, then by name, then across a change of template
// arguments, then by shape across a rename.
[[nodiscard]] std::vector<Match> match_kernels(const Loop& before, const Loop& after,
                                               Leftovers leftovers = Leftovers::pooled);

[[nodiscard]] double blocks_of(const Shape& shape);
[[nodiscard]] double threads_of(const Shape& shape);

}  // namespace culprit::explain

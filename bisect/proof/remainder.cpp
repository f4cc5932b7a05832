#include "bisect/proof/remainder.hpp"

#include <cmath>
#include <vector>

namespace culprit::bisect {

Remainder remainder_after(const Dossier& dossier, CaseId id, std::span<const Trial> proven) {
  const Series& series = dossier.series(id);
  const Duel& ends = dossier.ends(id).duel;
  double shift = ends.shift();
  double variance = 1 / static_cast<double>(ends.pairs());
  for (const Trial& trial : proven) {
    shift -= trial.shift;
    variance += 1 / static_cast<double>(trial.duel->pairs());
  }
  return {shift, series.exact ? 0 : series.noise.spread() * std::sqrt(variance)};
}

bool seems_explained(const Dossier& dossier, CaseId id) {
  constexpr double kErrors = 2.5;
  std::vector<Trial> proven;
  for (const Claim& claim : dossier.claims()) {
    Trial trial = try_claim(dossier, claim, id);
    if (trial.standing == Trial::Standing::proven) proven.push_back(std::move(trial));
  }
  if (proven.empty()) return false;
  const Remainder left = remainder_after(dossier, id, proven);
  return !reaches_threshold(left.shift, dossier.series(id).measured) ||
         std::abs(left.shift) < kErrors * left.error;
}

}  // namespace culprit::bisect

#include "bisect/proof/remainder.hpp"

#include <cmath>
#include <vector>

namespace culprit::bisect {

Remainder remainder_after(const SearchState& search, CaseId id, std::span<const ClaimStatus> proven) {
  const Series& series = search.series(id);
  const PairedTest& ends = search.ends(id).test;
  double shift = ends.shift();
  double variance = 1 / static_cast<double>(ends.pairs());
  for (const ClaimStatus& status : proven) {
    shift -= status.shift;
    variance += 1 / static_cast<double>(status.test->pairs());
  }
  return {shift, series.exact ? 0 : series.noise.spread() * std::sqrt(variance)};
}

bool seems_explained(const SearchState& search, CaseId id) {
  constexpr double kErrors = 2.5;  // a judgement: noise passes it about once in 80
  std::vector<ClaimStatus> proven;
  for (const Claim& claim : search.claims()) {
    ClaimStatus status = status_of(search, claim, id);
    if (status.standing == ClaimStatus::Standing::proven) proven.push_back(std::move(status));
  }
  if (proven.empty()) return false;
  const Remainder left = remainder_after(search, id, proven);
  return !reaches_threshold(left.shift, search.series(id).measured) ||
         std::abs(left.shift) < kErrors * left.error;
}

}  // namespace culprit::bisect

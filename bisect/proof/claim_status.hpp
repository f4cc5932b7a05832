// Whether fresh runs have proved a claim. Nobody is blamed on anything else.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

struct ClaimStatus {
  enum class Standing {
    needs_runs,
    needs_fresh_builds,
    proven,
    unproven,  // it has had all the runs that it may, or is under the threshold
    offset,    // it has had all the builds that it may, and their offsets could still explain it
  };

  Standing standing = Standing::needs_runs;
  std::vector<NodeId> open_parents;  // those that it still has to be run against
  std::size_t copy = 0;              // the one to run next
  std::size_t block = 0;             // how many runs of each
  double shift = 0;
  double confidence = 0;
  std::optional<PairedTest> test;  // against the parent that differs from the top in the least else
  std::optional<double> build_spread;

  [[nodiscard]] bool is_open() const {
    return standing == Standing::needs_runs || standing == Standing::needs_fresh_builds;
  }
};

// How the claim stands for a case, which need not be its lead.
[[nodiscard]] ClaimStatus status_of(const SearchState& search, const Claim& claim, CaseId id);

// Whether a step stands so far out of the noise, and runs take so long, that none is made beyond those that
// prove it.
[[nodiscard]] bool takes_fewest_runs(const SearchState& search, CaseId id, double shift);

// Whether clean builds have shown the claim to be false.
[[nodiscard]] bool refuted_by_clean_builds(const SearchState& search, const Claim& claim);

// The latest claim whose top lies in the region, or null.
[[nodiscard]] const Claim* claim_in(const SearchState& search, const Layout& layout, std::size_t region);

}  // namespace culprit::bisect

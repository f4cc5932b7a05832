// Whether fresh runs have proved a claim. Nobody is blamed on anything else.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bisect/proof/dossier.hpp"

namespace culprit::bisect {

struct Trial {
  enum class Standing {
    needs_runs,
    needs_fresh_builds,
    proven,
    unproven,  // it has had all the runs that it may, or is under the threshold
    offset,    // it has had all the builds that it may, and their offsets could still explain it
  };

  Standing standing = Standing::needs_runs;
  std::vector<NodeId> open_floors;  // those that it still has to be run against
  std::size_t copy = 0;             // the one to run next
  std::size_t block = 0;            // how many runs of each
  double shift = 0;
  double confidence = 0;
  std::optional<Duel> duel;  // against the floor that differs from the top in the least else
  std::optional<double> build_spread;

  [[nodiscard]] bool is_open() const {
    return standing == Standing::needs_runs || standing == Standing::needs_fresh_builds;
  }
};

// How the claim stands for a case, which need not be its lead.
[[nodiscard]] Trial try_claim(const Dossier& dossier, const Claim& claim, CaseId id);

// Whether clean builds have shown the claim to be false.
[[nodiscard]] bool refuted_by_clean_builds(const Dossier& dossier, const Claim& claim);

// The latest claim whose top lies in the region, or null.
[[nodiscard]] const Claim* claim_in(const Dossier& dossier, const Layout& layout, std::size_t region);

}  // namespace culprit::bisect

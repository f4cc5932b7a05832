#include "bisect/plan/confirm.hpp"

#include <algorithm>

#include "bisect/evidence/schedule.hpp"
#include "bisect/proof/trial.hpp"

namespace culprit::bisect {
namespace {

std::vector<Build> builds_of(std::span<const NodeId> floors, NodeId top, std::size_t copy) {
  std::vector<Build> builds;
  for (const NodeId floor : floors) builds.push_back({floor, copy});
  builds.push_back({top, copy});
  return builds;
}

}  // namespace

Plan confirm(const Dossier& dossier, const Site& site, CaseId id, double shift) {
  const Ledger& ledger = dossier.ledger();
  std::vector<Build> first_builds = builds_of(site.floors, site.top, 0);
  for (Build& build : first_builds) build = dossier.build_of(build.node);
  if (auto missing = missing_builds(ledger, Phase::confirm, first_builds))
    return {.step = std::move(*missing)};

  const auto& claims = dossier.claims();
  const auto known =
      std::find_if(claims.begin(), claims.end(), [&](const Claim& c) { return c.site == site; });
  const Claim claim =
      known != claims.end() ? *known : Claim{site,
                                             id,
                                             shift,
                                             claims.size() + 1,
                                             ledger.rounds(),
                                             dossier.trusted_copy(site) > dossier.base_copy()};
  const Trial trial = try_claim(dossier, claim, id);
  if (!trial.is_open()) return {};
  const std::vector<Build> builds = builds_of(trial.open_floors, site.top, trial.copy);
  if (auto missing = missing_builds(ledger, Phase::confirm, builds)) return {.step = std::move(*missing)};

  // A first run may be slow, so a build that has never run does not face one that has.
  const WorkloadId workload = ledger.cases()[id].workload;
  const auto cold = std::count_if(builds.begin(), builds.end(),
                                  [&](Build build) { return ledger.tally(build, workload).runs() == 0; });
  if (cold != 0 && cold != std::ssize(builds)) {
    return {.step = shuffled_round(ledger, Phase::locate, builds, workload, 1)};
  }
  Plan plan{.step = shuffled_round(ledger, Phase::confirm, builds, workload, trial.block)};
  if (known == claims.end()) plan.opens = claim;
  return plan;
}

}  // namespace culprit::bisect

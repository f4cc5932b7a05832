#include "bisect/plan/confirm.hpp"

#include <algorithm>

#include "bisect/evidence/schedule.hpp"
#include "bisect/proof/claim_status.hpp"

namespace culprit::bisect {
namespace {

std::vector<BuildId> builds_of(std::span<const NodeId> parents, NodeId top, std::size_t copy) {
  std::vector<BuildId> builds;
  for (const NodeId parent : parents) builds.push_back({parent, copy});
  builds.push_back({top, copy});
  return builds;
}

Claim new_claim(const SearchState& search, const Site& site, CaseId id, double shift) {
  const auto is_doubted = [&](NodeId node) { return search.build_of(node).copy < search.trusted_copy(site); };
  return {.site = site,
          .lead = id,
          .shift = shift,
          .number = search.claims().size() + 1,
          .first_round = search.records().rounds(),
          .on_doubted_builds = is_doubted(site.top) || std::ranges::any_of(site.parents, is_doubted),
          .aim = takes_fewest_runs(search, id, shift) ? RankTest::Aim::plain_change : RankTest::Aim::change};
}

}  // namespace

Plan confirm(const SearchState& search, const Site& site, CaseId id, double shift) {
  const JobRecords& records = search.records();
  std::vector<BuildId> first_builds = builds_of(site.parents, site.top, 0);
  for (BuildId& build : first_builds) build = search.build_of(build.node);
  if (auto missing = missing_builds(records, Phase::confirm, first_builds))
    return {.step = std::move(*missing)};

  const auto& claims = search.claims();
  const auto known =
      std::find_if(claims.begin(), claims.end(), [&](const Claim& c) { return c.site == site; });
  const Claim claim = known != claims.end() ? *known : new_claim(search, site, id, shift);
  const ClaimStatus status = status_of(search, claim, id);
  if (!status.is_open()) return {};
  const std::vector<BuildId> builds = builds_of(status.open_parents, site.top, status.copy);
  if (auto missing = missing_builds(records, Phase::confirm, builds)) return {.step = std::move(*missing)};

  // A first run may be slow, so a build that has never run does not face one that has.
  const WorkloadId workload = records.cases()[id].workload;
  const auto cold = std::count_if(builds.begin(), builds.end(),
                                  [&](BuildId build) { return records.tally(build, workload).runs() == 0; });
  if (cold != 0 && cold != std::ssize(builds)) {
    return {.step = shuffled_round(records, Phase::locate, builds, workload, 1)};
  }
  Plan plan{.step = shuffled_round(records, Phase::confirm, builds, workload, status.block)};
  if (known == claims.end()) plan.opens = claim;
  return plan;
}

}  // namespace culprit::bisect

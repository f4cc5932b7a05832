#include "bisect/proof/claim_status.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bisect/evidence/fresh_pairs.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/locate/offsets.hpp"
#include "bisect/proof/offset_doubt.hpp"

namespace culprit::bisect {
namespace {

using Standing = ClaimStatus::Standing;

// The share of a claim's risk that goes to its lead case and direction. All the others share the rest. A
// judgement: any split keeps the promise.
constexpr double kLeadShare = 0.9;

// The shares 1/2, 1/6, 1/12, ... sum to 1, however many claims a job makes.
double share_of_risk(const Claim& claim) {
  return 1 / static_cast<double>(claim.number * (claim.number + 1));
}

PairedTest::Filter fresh_runs(const SearchState& search, const Claim& claim) {
  const std::size_t lowest_copy = search.trusted_copy(claim.site);
  return [lowest_copy, first = claim.first_round](const Observation& seen) {
    return seen.phase == Phase::confirm && seen.round >= first && seen.build.copy >= lowest_copy;
  };
}

// What a merge inherits from its other parents, as far as the model knows: it is not the merge's doing.
double inherited_shift(const SearchState& search, const Site& site, NodeId parent, CaseId id) {
  if (site.parents.size() == 1) return 0;
  const CaseModel& case_model = search.case_model(id);
  const auto top = case_model.layout.index_of(site.top);
  const auto below = case_model.layout.index_of(parent);
  if (!top || !below) return 0;
  const Jump* own = search.jump_at(site, id);
  double shift = 0;
  for (const Jump& jump : case_model.best.jumps) {
    const std::vector<bool>& reaches = case_model.layout.regions[jump.region].reaches;
    if (&jump != own && reaches[*top] && !reaches[*below]) shift += jump.shift;
  }
  return shift;
}

// The top of a site against each of its parents.
class ParentTests {
 public:
  ParentTests(const SearchState& search, const Claim& claim, CaseId id) {
    for (const NodeId parent : claim.site.parents) {
      sides_.push_back(
          {parent,
           PairedTest(search.series(id), parent, claim.site.top, fresh_runs(search, claim), claim.aim),
           id == claim.lead ? inherited_shift(search, claim.site, parent, id) : 0});
    }
    const auto impurity = [](const Side& side) {
      return std::pair(std::abs(side.inherited), std::abs(side.test.shift()));
    };
    std::stable_sort(sides_.begin(), sides_.end(),
                     [&](const Side& a, const Side& b) { return impurity(a) < impurity(b); });
  }

  [[nodiscard]] const PairedTest& test() const { return sides_.front().test; }
  [[nodiscard]] double shift() const { return test().shift() - sides_.front().inherited; }

  [[nodiscard]] FreshPairs::Question question(const SearchState& search, const Claim& claim,
                                              double step) const {
    return {.before = sides_.front().parent,
            .after = claim.site.top,
            .step = step,
            .inherited = sides_.front().inherited,
            .first_fresh = search.fresh_copy(claim.site),
            .admits = fresh_runs(search, claim)};
  }

  // A site is guilty only if it differs from every parent, so the weakest evidence counts.
  [[nodiscard]] double evidence(Direction direction) const {
    double least = std::numeric_limits<double>::infinity();
    for (const Side& side : sides_) least = std::min(least, evidence(side, direction));
    return least;
  }

  [[nodiscard]] std::vector<NodeId> parents_short_of(double needed, Direction direction) const {
    std::vector<NodeId> parents;
    for (const Side& side : sides_) {
      if (evidence(side, direction) < needed) parents.push_back(side.parent);
    }
    return parents;
  }

  [[nodiscard]] std::size_t most_pairs() const {
    std::size_t most = 0;
    for (const Side& side : sides_) most = std::max(most, side.test.pairs());
    return most;
  }

 private:
  struct Side {
    NodeId parent;
    PairedTest test;
    double inherited;
  };

  // What is inherited is only an estimate, so the top must get clear of it by half of its own shift.
  [[nodiscard]] double evidence(const Side& side, Direction direction) const {
    const double clearance = side.inherited == 0 ? 0 : sign(direction) * std::abs(shift()) / 2;
    return side.test.evidence(direction, side.inherited + clearance);
  }

  std::vector<Side> sides_;
};

// The evidence that a case needs, moving in `direction`.
double evidence_needed(const SearchState& search, const Claim& claim, CaseId id, Direction direction) {
  const double risk = search.records().risk();
  const Direction claimed = direction_of(claim.shift);
  const double for_lead = -std::log(risk * share_of_risk(claim) * kLeadShare);
  if (id == claim.lead && direction == claimed) return for_lead;
  const auto ways = static_cast<double>(2 * search.records().cases().size());
  // Once the site is guilty, adding a case to its finding blames nobody else.
  if (ParentTests(search, claim, claim.lead).evidence(claimed) >= for_lead) return -std::log(risk / ways);
  return -std::log(risk * share_of_risk(claim) * (1 - kLeadShare) / ways);
}

std::size_t latest_copy(const SearchState& search, const Claim& claim, CaseId id) {
  const PairedTest::Filter fresh = fresh_runs(search, claim);
  std::size_t copy = search.trusted_copy(claim.site);
  for (const Observation& seen : search.series(id).observations) {
    if (seen.build.node == claim.site.top && fresh(seen)) copy = std::max(copy, seen.build.copy);
  }
  return copy;
}

// The first copy from `copy` on of which no build is known to be useless.
std::size_t usable_copy(const SearchState& search, const Site& site, CaseId id, std::size_t copy) {
  const auto useless = [&](NodeId node) { return search.records().useless({node, copy}, id); };
  while (useless(site.top) || std::any_of(site.parents.begin(), site.parents.end(), useless)) ++copy;
  return copy;
}

// The first block is just large enough to settle a clean step.
std::size_t block_after(std::size_t pairs, const Series& series, double needed, RankTest::Aim aim) {
  constexpr std::size_t kExactBlock = 3;  // with the ends' repeats, enough to confirm an exact step
  if (series.exact) return kExactBlock;
  return pairs == 0 ? RankTest::pairs_for(needed, aim) : next_block(pairs);
}

// Fresh builds have refuted another claim, or the model has a step of about this size the other way.
bool builds_suspected(const SearchState& search, const Claim& claim, CaseId id, double step) {
  const auto is_alike = [&](double shift) {
    return std::abs(shift) > std::abs(step) / 2 && std::abs(shift) < 2 * std::abs(step);
  };
  const auto was_refuted = [&](const Claim& other) {
    return other.number != claim.number && other.lead == id && is_alike(other.shift) &&
           FreshPairs(search.records(), search.series(id),
                      ParentTests(search, other, id).question(search, other, other.shift))
                   .spread() > 0;
  };
  if (std::ranges::any_of(search.claims(), was_refuted)) return true;
  if (id != claim.lead) return false;
  const Jump* own = search.jump_at(claim.site, id);
  return own != nullptr && std::ranges::any_of(search.case_model(id).best.jumps, [&](const Jump& jump) {
           return &jump != own && is_alike(jump.shift) && jump.shift * step < 0;
         });
}

// For a case whose runs have convinced.
Standing standing_with_offsets(const SearchState& search, const Claim& claim, CaseId id,
                               const ClaimStatus& status, const std::optional<FreshPairs>& fresh) {
  const auto need = fresh ? fresh->need() : FreshPairs::Need::nothing;
  if (need == FreshPairs::Need::runs) return Standing::needs_runs;
  if (need == FreshPairs::Need::builds) return Standing::needs_fresh_builds;
  const bool small = std::abs(status.shift) < kOffsetReach;
  if (!small && (id != claim.lead || std::abs(status.shift) > kBeyondAnyOffset)) return Standing::proven;
  const Jump* jump = search.jump_at(claim.site, id);
  if (jump == nullptr) return Standing::unproven;
  const double doubt = doubt_from_offsets(search.case_model(id), search.series(id), *jump);
  if (doubt <= kDoubtPerRisk * search.records().risk()) return Standing::proven;
  return doubt > kHopelessDoubt && status.copy >= search.fresh_copy(claim.site)
             ? Standing::offset
             : Standing::needs_fresh_builds;
}

// Moves on from the latest copy where the claim needs another, and ends one that has had them all.
void choose_copy(const SearchState& search, const Claim& claim, CaseId id, ClaimStatus& status) {
  const std::size_t fresh = search.fresh_copy(claim.site);
  if (status.standing == Standing::needs_fresh_builds) ++status.copy;
  if (id == claim.lead && builds_may_fake(claim.shift, search.series(id).measured))
    status.copy = std::max(status.copy, fresh);
  status.copy = usable_copy(search, claim.site, id, status.copy);
  if (status.copy < fresh + kMostFreshCopies) return;
  if (status.standing == Standing::needs_fresh_builds) status.standing = Standing::offset;
  if (status.standing == Standing::needs_runs) status.standing = Standing::unproven;
}

}  // namespace

ClaimStatus status_of(const SearchState& search, const Claim& claim, CaseId id) {
  const JobRecords& records = search.records();
  const Series& series = search.series(id);
  const ParentTests tests(search, claim, id);
  const Direction direction = direction_of(tests.shift());
  const double needed =
      evidence_needed(search, claim, id, tests.most_pairs() == 0 ? direction_of(claim.shift) : direction);
  const double surplus = tests.evidence(direction) - needed;
  const std::size_t pairs = tests.most_pairs();

  ClaimStatus status{.open_parents = tests.parents_short_of(needed, direction),
                     .copy = latest_copy(search, claim, id),
                     .block = block_after(pairs, series, needed, claim.aim),
                     .shift = tests.shift(),
                     .confidence = 1 - records.risk() * std::exp(-surplus),
                     .test = tests.test()};
  if (status.open_parents.empty()) status.open_parents = claim.site.parents;

  const bool convinced = surplus >= 0 && reaches_threshold(status.shift, series.measured);
  const double step = convinced ? status.shift : claim.shift;
  std::optional<FreshPairs> fresh;
  if ((convinced || id == claim.lead) && builds_may_fake(step, series.measured)) {
    auto question = tests.question(search, claim, step);
    question.builds_suspected = builds_suspected(search, claim, id, step);
    fresh.emplace(records, series, question);
    status.build_spread = fresh->spread();
  }

  // An estimate near the threshold gets a few more runs to settle on one side.
  const Allowance& allowance = surplus >= 0 ? kSideAllowance : kSearchAllowance;
  if (fresh && fresh->need() == FreshPairs::Need::hopeless) {
    status.standing = Standing::offset;
  } else if (convinced) {
    status.standing = standing_with_offsets(search, claim, id, status, fresh);
  } else if (pairs >= allowance.pairs(records, series.measured.workload) || (surplus >= 0 && series.exact)) {
    status.standing = Standing::unproven;
  }
  choose_copy(search, claim, id, status);
  return status;
}

bool takes_fewest_runs(const SearchState& search, CaseId id, double shift) {
  // A judgement: the ten or so runs that this saves are then worth a few seconds.
  constexpr double kSlowRunSeconds = 0.25;
  const JobRecords& records = search.records();
  const Series& series = search.series(id);
  const WorkloadId workload = series.measured.workload;
  const bool share_in_builds = records.policy().parallel_builds > 2 && runs_are_dear(records, workload);
  // The first pairs give only a rough spread, hence the margin.
  return std::abs(shift) > 2 * kPlainSpreads * series.noise.spread() &&
         (share_in_builds ||
          (records.run_seconds(workload) >= kSlowRunSeconds && !builds_may_fake(shift, series.measured)));
}

bool refuted_by_clean_builds(const SearchState& search, const Claim& claim) {
  const double needed = std::log(50);  // a judgement; a false refutation only starts the search again
  const Direction against = direction_of(-claim.shift);
  return std::any_of(claim.site.parents.begin(), claim.site.parents.end(), [&](NodeId parent) {
    const PairedTest test(search.series(claim.lead), parent, claim.site.top, fresh_runs(search, claim));
    return test.evidence(against, claim.shift / 2) >= needed;
  });
}

const Claim* claim_in(const SearchState& search, const Layout& layout, std::size_t region) {
  const auto& claims = search.claims();
  const auto found = std::find_if(claims.rbegin(), claims.rend(), [&](const Claim& claim) {
    return search.partition().region_of(layout, claim.site.top) == region;
  });
  return found == claims.rend() ? nullptr : &*found;
}

}  // namespace culprit::bisect

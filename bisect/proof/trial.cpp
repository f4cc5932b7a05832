#include "bisect/proof/trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bisect/evidence/fresh_pairs.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/locate/offsets.hpp"
#include "bisect/proof/offset_doubt.hpp"

namespace culprit::bisect {
namespace {

using Standing = Trial::Standing;

// The share of a claim's risk that goes to its lead case and direction. All the others share the rest.
constexpr double kLeadShare = 0.9;

// The shares 1/2, 1/6, 1/12, ... sum to 1, however many claims a job makes.
double share_of_risk(const Claim& claim) {
  return 1 / static_cast<double>(claim.number * (claim.number + 1));
}

Duel::Filter fresh_runs(const Dossier& dossier, const Claim& claim) {
  const std::size_t lowest_copy = dossier.trusted_copy(claim.site);
  return [lowest_copy, first = claim.first_round](const Observation& seen) {
    return seen.phase == Phase::confirm && seen.round >= first && seen.build.copy >= lowest_copy;
  };
}

// What a merge inherits from its other parents, as far as the model knows: it is not the merge's doing.
double inherited_shift(const Dossier& dossier, const Site& site, NodeId floor, CaseId id) {
  if (site.floors.size() == 1) return 0;
  const Inquiry& inquiry = dossier.inquiry(id);
  const auto top = inquiry.layout.probe_at(site.top);
  const auto below = inquiry.layout.probe_at(floor);
  if (!top || !below) return 0;
  const Jump* own = dossier.jump_at(site, id);
  double shift = 0;
  for (const Jump& jump : inquiry.best.jumps) {
    const std::vector<bool>& reaches = inquiry.layout.regions[jump.region].reaches;
    if (&jump != own && reaches[*top] && !reaches[*below]) shift += jump.shift;
  }
  return shift;
}

// The top of a site against each of its floors.
class Hearing {
 public:
  Hearing(const Dossier& dossier, const Claim& claim, CaseId id) {
    for (const NodeId floor : claim.site.floors) {
      sides_.push_back({floor, Duel(dossier.series(id), floor, claim.site.top, fresh_runs(dossier, claim)),
                        id == claim.lead ? inherited_shift(dossier, claim.site, floor, id) : 0});
    }
    const auto impurity = [](const Side& side) {
      return std::pair(std::abs(side.inherited), std::abs(side.duel.shift()));
    };
    std::stable_sort(sides_.begin(), sides_.end(),
                     [&](const Side& a, const Side& b) { return impurity(a) < impurity(b); });
  }

  [[nodiscard]] const Duel& duel() const { return sides_.front().duel; }
  [[nodiscard]] double shift() const { return duel().shift() - sides_.front().inherited; }

  [[nodiscard]] FreshPairs::Question question(const Dossier& dossier, const Claim& claim, double step) const {
    return {.before = sides_.front().floor,
            .after = claim.site.top,
            .step = step,
            .inherited = sides_.front().inherited,
            .first_fresh = dossier.fresh_copy(claim.site),
            .admits = fresh_runs(dossier, claim)};
  }

  // A site is guilty only if it differs from every floor, so the weakest evidence counts.
  [[nodiscard]] double evidence(Direction direction) const {
    double least = std::numeric_limits<double>::infinity();
    for (const Side& side : sides_) least = std::min(least, evidence(side, direction));
    return least;
  }

  [[nodiscard]] std::vector<NodeId> floors_short_of(double needed, Direction direction) const {
    std::vector<NodeId> floors;
    for (const Side& side : sides_) {
      if (evidence(side, direction) < needed) floors.push_back(side.floor);
    }
    return floors;
  }

  [[nodiscard]] std::size_t most_pairs() const {
    std::size_t most = 0;
    for (const Side& side : sides_) most = std::max(most, side.duel.pairs());
    return most;
  }

 private:
  struct Side {
    NodeId floor;
    Duel duel;
    double inherited;
  };

  // What is inherited is only an estimate, so the top must get clear of it by half of its own shift.
  [[nodiscard]] double evidence(const Side& side, Direction direction) const {
    const double clearance = side.inherited == 0 ? 0 : sign(direction) * std::abs(shift()) / 2;
    return side.duel.evidence(direction, side.inherited + clearance);
  }

  std::vector<Side> sides_;
};

// The evidence that a case needs, moving in `direction`.
double evidence_needed(const Dossier& dossier, const Claim& claim, CaseId id, Direction direction) {
  const double risk = dossier.ledger().risk();
  const Direction claimed = direction_of(claim.shift);
  const double for_lead = -std::log(risk * share_of_risk(claim) * kLeadShare);
  if (id == claim.lead && direction == claimed) return for_lead;
  const auto ways = static_cast<double>(2 * dossier.ledger().cases().size());
  // Once the site is guilty, adding a case to its finding blames nobody else.
  if (Hearing(dossier, claim, claim.lead).evidence(claimed) >= for_lead) return -std::log(risk / ways);
  return -std::log(risk * share_of_risk(claim) * (1 - kLeadShare) / ways);
}

std::size_t latest_copy(const Dossier& dossier, const Claim& claim, CaseId id) {
  const Duel::Filter fresh = fresh_runs(dossier, claim);
  std::size_t copy = dossier.trusted_copy(claim.site);
  for (const Observation& seen : dossier.series(id).observations) {
    if (seen.build.node == claim.site.top && fresh(seen)) copy = std::max(copy, seen.build.copy);
  }
  return copy;
}

// The first copy from `copy` on of which no build is known to be useless.
std::size_t usable_copy(const Dossier& dossier, const Site& site, CaseId id, std::size_t copy) {
  const auto useless = [&](NodeId node) { return dossier.ledger().useless({node, copy}, id); };
  while (useless(site.top) || std::any_of(site.floors.begin(), site.floors.end(), useless)) ++copy;
  return copy;
}

// The first block is just large enough to settle a clean step.
std::size_t block_after(std::size_t pairs, const Series& series, double needed) {
  constexpr std::size_t kExactBlock = 3;
  if (series.exact) return kExactBlock;
  return pairs == 0 ? RankTest::pairs_for(needed) : next_block(pairs);
}

// Fresh builds have refuted another claim, or the model has a step of about this size the other way.
bool builds_suspected(const Dossier& dossier, const Claim& claim, CaseId id, double step) {
  const auto is_alike = [&](double shift) {
    return std::abs(shift) > std::abs(step) / 2 && std::abs(shift) < 2 * std::abs(step);
  };
  const auto was_refuted = [&](const Claim& other) {
    return other.number != claim.number && other.lead == id && is_alike(other.shift) &&
           FreshPairs(dossier.ledger(), dossier.series(id),
                      Hearing(dossier, other, id).question(dossier, other, other.shift))
                   .spread() > 0;
  };
  if (std::ranges::any_of(dossier.claims(), was_refuted)) return true;
  if (id != claim.lead) return false;
  const Jump* own = dossier.jump_at(claim.site, id);
  return own != nullptr && std::ranges::any_of(dossier.inquiry(id).best.jumps, [&](const Jump& jump) {
           return &jump != own && is_alike(jump.shift) && jump.shift * step < 0;
         });
}

// For a case whose runs have convinced.
Standing standing_with_offsets(const Dossier& dossier, const Claim& claim, CaseId id, const Trial& trial,
                               const std::optional<FreshPairs>& fresh) {
  const auto need = fresh ? fresh->need() : FreshPairs::Need::nothing;
  if (need == FreshPairs::Need::runs) return Standing::needs_runs;
  if (need == FreshPairs::Need::builds) return Standing::needs_fresh_builds;
  const bool small = std::abs(trial.shift) < kOffsetReach;
  if (!small && (id != claim.lead || std::abs(trial.shift) > kBeyondAnyOffset)) return Standing::proven;
  const Jump* jump = dossier.jump_at(claim.site, id);
  if (jump == nullptr) return Standing::unproven;
  const double doubt = doubt_from_offsets(dossier.inquiry(id), dossier.series(id), *jump);
  if (doubt <= kDoubtPerRisk * dossier.ledger().risk()) return Standing::proven;
  return doubt > kHopelessDoubt && trial.copy >= dossier.fresh_copy(claim.site)
             ? Standing::offset
             : Standing::needs_fresh_builds;
}

// Moves on from the latest copy where the trial needs another, and ends one that has had them all.
void choose_copy(const Dossier& dossier, const Claim& claim, CaseId id, Trial& trial) {
  const std::size_t fresh = dossier.fresh_copy(claim.site);
  if (trial.standing == Standing::needs_fresh_builds) ++trial.copy;
  if (id == claim.lead && builds_may_fake(claim.shift, dossier.series(id).measured))
    trial.copy = std::max(trial.copy, fresh);
  trial.copy = usable_copy(dossier, claim.site, id, trial.copy);
  if (trial.copy < fresh + kMostFreshCopies) return;
  if (trial.standing == Standing::needs_fresh_builds) trial.standing = Standing::offset;
  if (trial.standing == Standing::needs_runs) trial.standing = Standing::unproven;
}

}  // namespace

Trial try_claim(const Dossier& dossier, const Claim& claim, CaseId id) {
  const Ledger& ledger = dossier.ledger();
  const Series& series = dossier.series(id);
  const Hearing hearing(dossier, claim, id);
  const Direction direction = direction_of(hearing.shift());
  const double needed =
      evidence_needed(dossier, claim, id, hearing.most_pairs() == 0 ? direction_of(claim.shift) : direction);
  const double surplus = hearing.evidence(direction) - needed;
  const std::size_t pairs = hearing.most_pairs();

  Trial trial{.open_floors = hearing.floors_short_of(needed, direction),
              .copy = latest_copy(dossier, claim, id),
              .block = block_after(pairs, series, needed),
              .shift = hearing.shift(),
              .confidence = 1 - ledger.risk() * std::exp(-surplus),
              .duel = hearing.duel()};
  if (trial.open_floors.empty()) trial.open_floors = claim.site.floors;

  const bool convinced = surplus >= 0 && reaches_threshold(trial.shift, series.measured);
  const double step = convinced ? trial.shift : claim.shift;
  std::optional<FreshPairs> fresh;
  if ((convinced || id == claim.lead) && builds_may_fake(step, series.measured)) {
    auto question = hearing.question(dossier, claim, step);
    question.builds_suspected = builds_suspected(dossier, claim, id, step);
    fresh.emplace(ledger, series, question);
    trial.build_spread = fresh->spread();
  }

  // An estimate near the threshold gets a few more runs to settle on one side.
  const Allowance& allowance = surplus >= 0 ? kSideAllowance : kSearchAllowance;
  if (fresh && fresh->need() == FreshPairs::Need::hopeless) {
    trial.standing = Standing::offset;
  } else if (convinced) {
    trial.standing = standing_with_offsets(dossier, claim, id, trial, fresh);
  } else if (pairs >= allowance.pairs(ledger, series.measured.workload) || (surplus >= 0 && series.exact)) {
    trial.standing = Standing::unproven;
  }
  choose_copy(dossier, claim, id, trial);
  return trial;
}

bool refuted_by_clean_builds(const Dossier& dossier, const Claim& claim) {
  const double needed = std::log(50);
  const Direction against = direction_of(-claim.shift);
  return std::any_of(claim.site.floors.begin(), claim.site.floors.end(), [&](NodeId floor) {
    const Duel duel(dossier.series(claim.lead), floor, claim.site.top, fresh_runs(dossier, claim));
    return duel.evidence(against, claim.shift / 2) >= needed;
  });
}

const Claim* claim_in(const Dossier& dossier, const Layout& layout, std::size_t region) {
  const auto& claims = dossier.claims();
  const auto found = std::find_if(claims.rbegin(), claims.rend(), [&](const Claim& claim) {
    return dossier.partition().region_of(layout, claim.site.top) == region;
  });
  return found == claims.rend() ? nullptr : &*found;
}

}  // namespace culprit::bisect

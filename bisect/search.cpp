#include "bisect/search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "bisect/answer/conclude.hpp"
#include "bisect/answer/glance.hpp"
#include "bisect/evidence/health.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/plan/plan.hpp"
#include "bisect/plan/reproduce.hpp"
#include "bisect/proof/dossier.hpp"
#include "bisect/proof/trial.hpp"

namespace culprit::bisect {
namespace {

// Whether the ends differ by so nearly the threshold that their builds' offsets may hide the rest.
bool near_miss(const Dossier& dossier, CaseId id) {
  constexpr double kUsualOffsets = 0.01;
  const Duel& ends = dossier.ends(id).duel;
  const Direction direction = direction_of(ends.shift());
  const double threshold = margin(dossier.series(id).measured, direction);
  return !dossier.series(id).exact &&
         std::abs(ends.shift()) >= std::max(threshold / 2, threshold - kUsualOffsets) &&
         dossier.ends(id).verdict == Verdict::same &&
         ends.evidence(direction) >= -std::log(dossier.ledger().risk());
}

// The copy on which to start again, if the first builds may have lied. A stale one moves a step to a later
// commit, and the ends' offsets may hide it.
std::optional<std::size_t> copy_to_start_afresh(const Dossier& dossier, Phase phase) {
  if (dossier.base_copy() > 0) return std::nullopt;
  if (phase != Phase::reproduce) {
    for (const Claim& claim : dossier.claims()) {
      if (claim.on_doubted_builds && refuted_by_clean_builds(dossier, claim))
        return dossier.trusted_copy(claim.site);
    }
    return std::nullopt;
  }
  bool doubtful = false;
  for (CaseId id = 0; id < dossier.ledger().cases().size(); ++id)
    doubtful = doubtful || near_miss(dossier, id);
  doubtful = doubtful && dossier.followed().empty() && !reproduce(dossier, Thoroughness::enough_to_start) &&
             !broken_end(dossier.ledger(), dossier.good(), dossier.bad());
  return doubtful ? std::optional(dossier.good().copy + 1) : std::nullopt;
}

bool runs_top_of(const RoundRecord& round, const Claim& claim) {
  return std::any_of(round.runs.begin(), round.runs.end(),
                     [&](const RunRecord& run) { return run.run.build.node == claim.site.top; });
}

}  // namespace

struct Search::State {
  const Plan& plan() {
    if (!known_plan) known_plan = plan_next(dossier);
    return *known_plan;
  }

  Dossier dossier;
  std::optional<Plan> known_plan;
};

Search::Search(Graph graph, const Policy& policy, std::size_t workloads)
    : state_(std::make_unique<State>(State{Dossier(std::move(graph), policy, workloads)})) {}
Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

CaseId Search::add_case(const Case& added) {
  state_->known_plan.reset();
  return state_->dossier.add_case(added);
}

void Search::mark_cached(NodeId node) {
  state_->known_plan.reset();
  state_->dossier.mark_cached(node);
}

void Search::record(const BuildRecord& build) {
  state_->known_plan.reset();
  state_->dossier.record(build);
}

void Search::record(const RoundRecord& round) {
  // A claim is not stored. It follows from the records before its first round, and from nothing later.
  const std::optional<Claim> claim = round.phase == Phase::confirm ? state_->plan().opens : std::nullopt;
  state_->known_plan.reset();
  Dossier& dossier = state_->dossier;
  dossier.record(round);
  if (claim && runs_top_of(round, *claim)) dossier.open(*claim);
  if (const auto copy = copy_to_start_afresh(dossier, round.phase)) dossier.start_afresh(*copy);
}

Step Search::next() const {
  const Step& step = state_->plan().step;
  return affordable(state_->dossier.ledger(), step) ? step : Done{};
}

Conclusion Search::conclusion() const { return conclude(state_->dossier, state_->plan()); }

Progress Search::progress() const { return glance(state_->dossier, state_->plan()); }

}  // namespace culprit::bisect

#include "bisect/plan/pursuit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bisect/evidence/fresh_pairs.hpp"
#include "bisect/evidence/health.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/plan/confirm.hpp"
#include "bisect/proof/trial.hpp"

namespace culprit::bisect {
namespace {

// None of these bears on whom the search may blame, only on what it costs.

// A wrong turn wastes several builds, which information per second overlooks. So runs count for more.
constexpr double kCaution = 1.5;
// With more doubt than this about a region, it is run again, however cheap builds are.
constexpr double kDoubtToBuild = 0.15;
// The same for making a claim, each of which uses up some of the job's risk, and for ending the search.
constexpr double kDoubtToClaim = 0.1;
constexpr double kDoubtToClaimWithBuilds = 0.05;
constexpr double kDoubtToStop = 0.01;
// In nats a pair. Under this, no number of runs worth making would tell the rivals apart.
constexpr double kNoInformation = 1e-4;

// For `evidence` nats about a step of size `shift`.
double seconds_for(const Dossier& dossier, CaseId id, double shift, double evidence, double fewest_pairs) {
  const Series& series = dossier.series(id);
  const auto most_pairs = static_cast<double>(kSearchAllowance.most_pairs);
  const double pairs = std::clamp(evidence / series.noise.divergence(shift), fewest_pairs, most_pairs);
  return 2 * pairs * dossier.ledger().run_seconds(series.measured.workload);
}

}  // namespace

Pursuit::Pursuit(const Dossier& dossier, CaseId id)
    : dossier_(dossier),
      ledger_(dossier.ledger()),
      id_(id),
      workload_(ledger_.cases()[id].workload),
      noise_(dossier.series(id).noise),
      inquiry_(dossier.inquiry(id)),
      leads_(leads_of(dossier, id)) {}

std::optional<Plan> Pursuit::follow_leads() const {
  if (leads_.promising.empty() || exhausted()) return std::nullopt;
  for (const Jump& jump : leads_.promising) {
    if (auto plan = follow(jump)) {
      plan->lead = id_;
      plan->jump = jump;
      return plan;
    }
  }
  return std::nullopt;
}

std::optional<Plan> Pursuit::follow(const Jump& jump) const {
  const Rivals rivals = rivals_for_place(inquiry_.fitter, inquiry_.best, jump.region);
  const Match match = best_match(rivals);
  const auto run_if = [&](bool wanted) -> std::optional<Plan> {
    if (!wanted || match.information < kNoInformation) return std::nullopt;
    return Plan{.step = run_again(jump, rivals, match)};
  };
  if (inquiry_.layout.regions[jump.region].good_side) return run_if(rivals.doubt() > kDoubtToStop);
  if (auto runs = run_if(rivals.doubt() > kDoubtToBuild)) return runs;

  const std::vector<NodeId> suspects = dossier_.partition().nodes_of(inquiry_.layout, jump.region);
  const std::vector<Availability> availability = dossier_.availability(id_);
  const Split split = choose_split(dossier_.graph(), suspects, availability,
                                   {.build_seconds = ledger_.build_seconds(workload_),
                                    .run_seconds = seconds_to_judge(dossier_, id_, jump.shift),
                                    .parallel_builds = ledger_.policy().parallel_builds});
  if (!split.nodes.empty() && !short_of_time(dossier_, id_)) {
    const double per_second = match.information / (2 * ledger_.run_seconds(workload_));
    if (auto runs = run_if(kCaution * per_second > split.information / split.seconds)) return runs;
    Builds builds{.phase = Phase::locate, .splits = split.nodes.size()};
    for (const NodeId node : split.nodes) builds.builds.push_back(dossier_.build_of(node));
    return Plan{.step = std::move(builds)};
  }

  const auto site = site_around(dossier_.graph(), suspects, [&](NodeId node) {
    return availability[node] == Availability::broken || availability[node] == Availability::skipped;
  });
  if (!site) return std::nullopt;
  Plan plan = confirm(dossier_, *site, id_, jump.shift);
  if (std::holds_alternative<Done>(plan.step)) return std::nullopt;
  const bool too_soon = std::holds_alternative<Builds>(plan.step)
                            ? rivals.doubt() > kDoubtToClaimWithBuilds
                            : plan.opens && rivals.doubt() > kDoubtToClaim;
  return run_if(too_soon).value_or(std::move(plan));
}

std::optional<Plan> Pursuit::account() const {
  if (!has_proof()) return run_ends_again();
  const std::size_t allowed = 2 * kSideAllowance.pairs(ledger_, workload_) * dossier_.claims().size();
  if (ledger_.runs(workload_, Phase::account) >= allowed) return std::nullopt;
  const Rivals rivals = remainder_rivals(dossier_, id_, leads_.proven);
  if (rivals.doubt() < kDoubtToStop) return std::nullopt;
  const Match match = best_match(rivals);
  if (match.information < kNoInformation) return std::nullopt;
  return Plan{.step = round_of(match, Phase::account, 2), .lead = id_};
}

// The ends differ, and the model may be slower to believe it than the rank test was.
std::optional<Plan> Pursuit::run_ends_again() const {
  double modelled = 0;
  for (const Jump& jump : inquiry_.best.jumps) modelled += std::abs(jump.shift);
  if (modelled >=
          kNearThreshold * margin(ledger_.cases()[id_], direction_of(dossier_.ends(id_).duel.shift())) ||
      ledger_.runs(workload_, Phase::reproduce) >= 2 * kSearchAllowance.pairs(ledger_, workload_)) {
    return std::nullopt;
  }
  return Plan{
      .step = round_of({dossier_.graph().good, dossier_.graph().bad()}, Phase::reproduce, next_block(0)),
      .lead = id_};
}

Round Pursuit::run_again(const Jump& jump, const Rivals& rivals, const Match& match) const {
  if (auto round = run_alone(jump, rivals)) return std::move(*round);
  const double pairs = std::clamp(1 / noise_.divergence(jump.shift), 1.0, 6.0);
  return round_of(match, Phase::locate, static_cast<std::size_t>(pairs));
}

// Where runs are dear or exact, and the step is plain, a new build gets one run, which is set against the
// run before it. If the machine's speed changes just then, the confirmation finds out.
std::optional<Round> Pursuit::run_alone(const Jump& jump, const Rivals& rivals) const {
  const Series& series = dossier_.series(id_);
  const NodeId latest = series.observations.back().build.node;
  const bool dear = runs_are_dear(ledger_, workload_);
  const bool plain = std::abs(jump.shift) >= kPlainSpreads * noise_.spread();
  if (!(dear || series.exact) || !plain || !inquiry_.layout.probe_at(latest)) return std::nullopt;
  const Match match = most_telling_match(rivals, inquiry_.layout, noise_, std::array{latest});
  const Build build = dossier_.build_of(match.other);
  if (ledger_.tally(build, workload_).runs() > 0) return std::nullopt;
  return shuffled_round(ledger_, Phase::locate, std::array{build}, workload_, 1);
}

Round Pursuit::round_of(const Match& match, Phase phase, std::size_t pairs) const {
  const std::array builds{dossier_.build_of(match.one), dossier_.build_of(match.other)};
  return shuffled_round(ledger_, phase, builds, workload_, pairs);
}

// One side is known to report the case, so that a run beside it shows whether the other does.
Match Pursuit::best_match(const Rivals& rivals) const {
  std::vector<NodeId> references = inquiry_.layout.probes;
  std::erase_if(references, [&](NodeId node) { return !reports(ledger_, node, id_); });
  return most_telling_match(rivals, inquiry_.layout, noise_, references);
}

// Every search ends: each finding, and two tries that lead nowhere, may cost a whole bisection and some more.
bool Pursuit::exhausted() const {
  constexpr double kSpareBuilds = 2 * (kMostFreshCopies + 1);
  double tries = 2;
  for (const Claim& claim : dossier_.claims()) {
    if (try_claim(dossier_, claim, claim.lead).standing == Trial::Standing::proven) ++tries;
  }
  const auto at_once = static_cast<double>(ledger_.policy().parallel_builds);
  const double batches =
      std::log2(static_cast<double>(dossier_.graph().nodes.size())) / std::log2(at_once + 1);
  const auto builds = std::count_if(ledger_.builds().begin(), ledger_.builds().end(), [&](Build build) {
    return build.copy >= dossier_.base_copy() && !ledger_.useless(build, id_);
  });
  const std::size_t pairs =
      (ledger_.runs(workload_, Phase::locate) + ledger_.runs(workload_, Phase::confirm)) / 2;
  return static_cast<double>(builds) > tries * at_once * std::ceil(batches) + kSpareBuilds ||
         static_cast<double>(pairs) > tries * static_cast<double>(kSearchAllowance.pairs(ledger_, workload_));
}

double seconds_to_judge(const Dossier& dossier, CaseId id, double shift) {
  return seconds_for(dossier, id, shift, 4, 1);
}

double seconds_to_confirm(const Dossier& dossier, CaseId id, double shift) {
  return seconds_for(dossier, id, shift, 16, 8);
}

bool short_of_time(const Dossier& dossier, CaseId id) {
  const Ledger& ledger = dossier.ledger();
  if (just_resumed(ledger)) return false;
  const double shift = dossier.ends(id).duel.shift();
  return ledger.seconds_left() < ledger.build_seconds(ledger.cases()[id].workload) +
                                     seconds_to_judge(dossier, id, shift) +
                                     seconds_to_confirm(dossier, id, shift);
}

}  // namespace culprit::bisect

#include "bisect/plan/case_planner.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bisect/evidence/fresh_pairs.hpp"
#include "bisect/evidence/health.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/plan/confirm.hpp"
#include "bisect/proof/claim_status.hpp"

namespace culprit::bisect {
namespace {

// These are judgements. None bears on whom the search may blame, only on what it costs.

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
double seconds_for(const SearchState& search, CaseId id, double shift, double evidence, double fewest_pairs) {
  const Series& series = search.series(id);
  const auto most_pairs = static_cast<double>(kSearchAllowance.most_pairs);
  const double pairs = std::clamp(evidence / series.noise.divergence(shift), fewest_pairs, most_pairs);
  return 2 * pairs * search.records().run_seconds(series.measured.workload);
}

}  // namespace

CasePlanner::CasePlanner(const SearchState& search, CaseId id)
    : search_(search),
      records_(search.records()),
      id_(id),
      workload_(records_.cases()[id].workload),
      noise_(search.series(id).noise),
      case_model_(search.case_model(id)),
      leads_(leads_of(search, id)) {}

std::optional<Plan> CasePlanner::follow_leads() const {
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

std::optional<Plan> CasePlanner::follow(const Jump& jump) const {
  const Rivals rivals = rivals_for_place(case_model_.fitter, case_model_.best, jump.region);
  const Match match = best_match(rivals);
  const auto run_if = [&](bool wanted) -> std::optional<Plan> {
    if (!wanted || match.information < kNoInformation) return std::nullopt;
    return Plan{.step = run_again(jump, rivals, match)};
  };
  if (case_model_.layout.regions[jump.region].good_side) return run_if(rivals.doubt() > kDoubtToStop);
  if (auto runs = run_if(rivals.doubt() > kDoubtToBuild)) return runs;

  const std::vector<NodeId> suspects = search_.partition().nodes_of(case_model_.layout, jump.region);
  const std::vector<Availability> availability = search_.availability(id_);
  const Split split = choose_split(search_.graph(), suspects, availability,
                                   {.build_seconds = records_.build_seconds(workload_),
                                    .run_seconds = seconds_to_judge(search_, id_, jump.shift),
                                    .parallel_builds = records_.policy().parallel_builds});
  if (!split.nodes.empty() && !short_of_time(search_, id_)) {
    const double per_second = match.information / (2 * records_.run_seconds(workload_));
    if (auto runs = run_if(kCaution * per_second > split.information / split.seconds)) return runs;
    Builds builds{.phase = Phase::locate, .splits = split.nodes.size()};
    // A favourite is built clean at once, or its proof would build it again.
    const std::size_t copy = std::max(search_.base_copy(), split.is_a_favourite ? records_.clean_copy() : 0);
    for (const NodeId node : split.nodes) builds.builds.push_back({node, copy});
    return Plan{.step = std::move(builds)};
  }

  const auto site = site_around(search_.graph(), suspects, [&](NodeId node) {
    return availability[node] == Availability::broken || availability[node] == Availability::skipped;
  });
  if (!site) return std::nullopt;
  Plan plan = confirm(search_, *site, id_, jump.shift);
  if (std::holds_alternative<Done>(plan.step)) return std::nullopt;
  const bool too_soon = std::holds_alternative<Builds>(plan.step)
                            ? rivals.doubt() > kDoubtToClaimWithBuilds
                            : plan.opens && rivals.doubt() > kDoubtToClaim;
  return run_if(too_soon).value_or(std::move(plan));
}

std::optional<Plan> CasePlanner::account() const {
  if (!has_proof()) return run_ends_again();
  const std::size_t allowed = 2 * kSideAllowance.pairs(records_, workload_) * search_.claims().size();
  if (records_.runs(workload_, Phase::account) >= allowed) return std::nullopt;
  const Rivals rivals = remainder_rivals(search_, id_, leads_.proven);
  if (rivals.doubt() < kDoubtToStop) return std::nullopt;
  const Match match = best_match(rivals);
  if (match.information < kNoInformation) return std::nullopt;
  return Plan{.step = round_of(match, Phase::account, 2), .lead = id_};
}

// The ends differ, and the model may be slower to believe it than the rank test was.
std::optional<Plan> CasePlanner::run_ends_again() const {
  double modelled = 0;
  for (const Jump& jump : case_model_.best.jumps) modelled += std::abs(jump.shift);
  if (modelled >=
          kNearThreshold * margin(records_.cases()[id_], direction_of(search_.ends(id_).test.shift())) ||
      records_.runs(workload_, Phase::reproduce) >= 2 * kSearchAllowance.pairs(records_, workload_)) {
    return std::nullopt;
  }
  return Plan{
      .step = round_of({search_.graph().good, search_.graph().bad()}, Phase::reproduce, next_block(0)),
      .lead = id_};
}

PlannedRound CasePlanner::run_again(const Jump& jump, const Rivals& rivals, const Match& match) const {
  if (auto round = run_alone(jump, rivals)) return std::move(*round);
  const double pairs = std::clamp(1 / noise_.divergence(jump.shift), 1.0, 6.0);
  return round_of(match, Phase::locate, static_cast<std::size_t>(pairs));
}

// Where runs are dear or exact, and the step is plain, a new build gets one run, which is set against the
// run before it. If the machine's speed changes just then, the confirmation finds out.
std::optional<PlannedRound> CasePlanner::run_alone(const Jump& jump, const Rivals& rivals) const {
  const Series& series = search_.series(id_);
  const NodeId latest = series.observations.back().build.node;
  const bool dear = runs_are_dear(records_, workload_);
  const bool plain = std::abs(jump.shift) >= kPlainSpreads * noise_.spread();
  if (!(dear || series.exact) || !plain || !case_model_.layout.index_of(latest)) return std::nullopt;
  const Match match = most_telling_match(rivals, case_model_.layout, noise_, std::array{latest});
  const BuildId build = search_.build_of(match.other);
  if (records_.tally(build, workload_).runs() > 0) return std::nullopt;
  return shuffled_round(records_, Phase::locate, std::array{build}, workload_, 1);
}

PlannedRound CasePlanner::round_of(const Match& match, Phase phase, std::size_t pairs) const {
  const std::array builds{search_.build_of(match.one), search_.build_of(match.other)};
  return shuffled_round(records_, phase, builds, workload_, pairs);
}

// One side is known to report the case, so that a run beside it shows whether the other does.
Match CasePlanner::best_match(const Rivals& rivals) const {
  std::vector<NodeId> references = case_model_.layout.built;
  std::erase_if(references, [&](NodeId node) { return !reports(records_, node, id_); });
  return most_telling_match(rivals, case_model_.layout, noise_, references);
}

// Every search ends: each finding, and two tries that lead nowhere, may cost a whole bisection and some more.
bool CasePlanner::exhausted() const {
  constexpr double kSpareBuilds = 2 * (kMostFreshCopies + 1);  // every copy of both sides of a claim
  double tries = 2;
  for (const Claim& claim : search_.claims()) {
    if (status_of(search_, claim, claim.lead).standing == ClaimStatus::Standing::proven) ++tries;
  }
  const auto at_once = static_cast<double>(records_.policy().parallel_builds);
  const double batches =
      std::log2(static_cast<double>(search_.graph().nodes.size())) / std::log2(at_once + 1);
  const auto builds = std::count_if(records_.builds().begin(), records_.builds().end(), [&](BuildId build) {
    return build.copy >= search_.base_copy() && !records_.useless(build, id_);
  });
  const std::size_t pairs =
      (records_.runs(workload_, Phase::locate) + records_.runs(workload_, Phase::confirm)) / 2;
  return static_cast<double>(builds) > tries * at_once * std::ceil(batches) + kSpareBuilds ||
         static_cast<double>(pairs) >
             tries * static_cast<double>(kSearchAllowance.pairs(records_, workload_));
}

double seconds_to_judge(const SearchState& search, CaseId id, double shift) {
  return seconds_for(search, id, shift, 4, 1);
}

double seconds_to_confirm(const SearchState& search, CaseId id, double shift) {
  return seconds_for(search, id, shift, 16, 8);
}

bool short_of_time(const SearchState& search, CaseId id) {
  const JobRecords& records = search.records();
  if (just_resumed(records)) return false;
  const double shift = search.ends(id).test.shift();
  return records.seconds_left() < records.build_seconds(records.cases()[id].workload) +
                                      seconds_to_judge(search, id, shift) +
                                      seconds_to_confirm(search, id, shift);
}

}  // namespace culprit::bisect

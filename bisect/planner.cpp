#include "bisect/planner.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bisect/health.hpp"
#include "bisect/leads.hpp"
#include "bisect/reproduce.hpp"
#include "bisect/schedule.hpp"
#include "bisect/trial.hpp"

namespace culprit::bisect {
namespace {

// A wrong turn wastes several builds, which information per second overlooks. So runs count this many times.
constexpr double kCaution = 2;
// With more doubt than this about a region, it is run again, however cheap builds are.
constexpr double kDoubtToBuild = 0.15;
// The same for making a claim, each of which uses up some of the job's risk, and for ending the search.
constexpr double kDoubtToClaim = 0.1;
constexpr double kDoubtToClaimWithBuilds = 0.02;
constexpr double kDoubtToStop = 0.01;
// In nats a pair. Under this, no number of runs worth making would tell the rivals apart.
constexpr double kNoInformation = 1e-4;

// Plans the work on one case.
class Pursuit {
 public:
  Pursuit(const Dossier& dossier, CaseId id)
      : dossier_(dossier),
        ledger_(dossier.ledger()),
        id_(id),
        workload_(ledger_.cases()[id].workload),
        noise_(dossier.series(id).noise),
        inquiry_(dossier.inquiry(id)),
        leads_(leads_of(dossier, id)) {}

  [[nodiscard]] bool has_proof() const { return !leads_.proven.empty(); }

  [[nodiscard]] std::optional<Plan> follow_leads() const {
    if (exhausted()) return std::nullopt;
    for (const Jump& jump : leads_.promising) {
      if (auto plan = follow(jump)) {
        plan->lead = id_;
        plan->jump = jump;
        return plan;
      }
    }
    return std::nullopt;
  }

  // The ends differ, and the model is slower to believe it than the rank test was.
  [[nodiscard]] std::optional<Plan> insist() const {
    const Duel& ends = dossier_.ends(id_).duel;
    const auto near_ends = [&](const Jump& jump) {
      return std::abs(jump.shift) > std::abs(ends.shift()) / 4;
    };
    const auto& jumps = inquiry_.best.jumps;
    if (std::any_of(jumps.begin(), jumps.end(), near_ends) || jumps.size() > 2 ||
        ledger_.runs(workload_, Phase::reproduce) >= 2 * kSearchAllowance.pairs(ledger_, workload_)) {
      return std::nullopt;
    }
    const std::array builds{dossier_.good(), dossier_.bad()};
    return Plan{.step = shuffled_round(ledger_, Phase::reproduce, builds, workload_, next_block(0)),
                .lead = id_};
  }

  [[nodiscard]] std::optional<Plan> account() const {
    const std::size_t allowed = 2 * kSideAllowance.pairs(ledger_, workload_) * dossier_.claims().size();
    if (!has_proof() || ledger_.runs(workload_, Phase::account) >= allowed) return std::nullopt;
    const Rivals rivals = remainder_rivals(dossier_, id_, leads_.proven);
    if (rivals.doubt() < kDoubtToStop) return std::nullopt;
    const Match match = most_telling_match(rivals, inquiry_.layout, noise_, references());
    if (match.information < kNoInformation) return std::nullopt;
    return Plan{.step = round_of(match, Phase::account, 2), .lead = id_};
  }

 private:
  [[nodiscard]] std::optional<Plan> follow(const Jump& jump) const {
    const Rivals rivals = rivals_for_place(inquiry_.fitter, inquiry_.best, jump.region);
    const Match match = most_telling_match(rivals, inquiry_.layout, noise_, references());
    const auto run_if = [&](bool wanted) -> std::optional<Plan> {
      if (!wanted || match.information < kNoInformation) return std::nullopt;
      return Plan{.step = run_again(jump, rivals, match)};
    };
    if (inquiry_.layout.regions[jump.region].good_side) return run_if(rivals.doubt() > kDoubtToStop);
    if (auto runs = run_if(rivals.doubt() > kDoubtToBuild)) return runs;

    const std::vector<NodeId> suspects = dossier_.partition().nodes_of(inquiry_.layout, jump.region);
    const std::vector<Availability> availability = dossier_.availability(id_);
    const double pair_seconds = 2 * ledger_.run_seconds(workload_);
    const SplitCosts costs{.build_seconds = ledger_.build_seconds(workload_),
                           .run_seconds = pair_seconds * std::max(1.0, 4 / noise_.divergence(jump.shift)),
                           .parallel_builds = ledger_.policy().parallel_builds};
    const Split split = choose_split(dossier_.graph(), suspects, availability, costs);
    if (!split.nodes.empty() && !short_of_time(ledger_, workload_)) {
      if (auto runs =
              run_if(kCaution * match.information / pair_seconds > split.information / split.seconds)) {
        return runs;
      }
      Builds builds{.phase = Phase::locate};
      for (const NodeId node : split.nodes) builds.builds.push_back(dossier_.build_of(node));
      return Plan{.step = std::move(builds)};
    }

    const auto site = site_around(dossier_.graph(), suspects, [&](NodeId node) {
      return availability[node] == Availability::broken || availability[node] == Availability::skipped;
    });
    if (!site) return std::nullopt;
    Plan plan = confirm(*site, jump);
    const bool needs_builds = std::holds_alternative<Builds>(plan.step);
    if (auto runs = run_if(needs_builds ? rivals.doubt() > kDoubtToClaimWithBuilds
                                        : plan.opens && rivals.doubt() > kDoubtToClaim)) {
      return runs;
    }
    if (std::holds_alternative<Done>(plan.step)) return std::nullopt;
    return plan;
  }

  [[nodiscard]] Plan confirm(const Site& site, const Jump& jump) const {
    const auto builds_of = [&](std::vector<NodeId> nodes, std::size_t copy) {
      nodes.push_back(site.top);
      std::vector<Build> builds;
      builds.reserve(nodes.size());
      for (const NodeId node : nodes) builds.push_back({node, copy});
      return builds;
    };
    if (auto builds = missing_builds(ledger_, Phase::confirm, builds_of(site.floors, dossier_.base_copy()))) {
      return {.step = std::move(*builds)};
    }

    const auto& claims = dossier_.claims();
    const auto known =
        std::find_if(claims.begin(), claims.end(), [&](const Claim& c) { return c.site == site; });
    const Claim claim =
        known != claims.end() ? *known : Claim{site, id_, jump.shift, claims.size() + 1, ledger_.rounds()};
    const Trial trial = try_claim(dossier_, claim, id_);
    if (trial.standing != Trial::Standing::needs_runs &&
        trial.standing != Trial::Standing::needs_fresh_builds) {
      return {};
    }
    const std::vector<Build> builds = builds_of(trial.open_floors, trial.copy);
    if (auto missing = missing_builds(ledger_, Phase::confirm, builds)) return {.step = std::move(*missing)};

    // A first run may be slow, so a build that has never run does not face one that has.
    const auto cold = std::count_if(builds.begin(), builds.end(),
                                    [&](Build build) { return ledger_.tally(build, workload_).runs() == 0; });
    if (cold != 0 && cold != std::ssize(builds)) {
      return {.step = shuffled_round(ledger_, Phase::locate, builds, workload_, 1)};
    }
    Plan plan{.step = shuffled_round(ledger_, Phase::confirm, builds, workload_, trial.block)};
    if (known == claims.end()) plan.opens = claim;
    return plan;
  }

  [[nodiscard]] Round run_again(const Jump& jump, const Rivals& rivals, const Match& match) const {
    if (auto round = run_alone(jump, rivals)) return std::move(*round);
    const double pairs = std::clamp(1 / noise_.divergence(jump.shift), 1.0, 6.0);
    return round_of(match, Phase::locate, static_cast<std::size_t>(pairs));
  }

  // Where a run takes longer than a build and the step is plain, a new build gets one run, which is set
  // against the run before it. If the machine's speed changes just then, the confirmation finds out.
  [[nodiscard]] std::optional<Round> run_alone(const Jump& jump, const Rivals& rivals) const {
    constexpr double kPlain = 6;  // in spreads
    const NodeId latest = dossier_.series(id_).observations.back().build.node;
    if (ledger_.run_seconds(workload_) < ledger_.build_seconds(workload_) / 2 ||
        std::abs(jump.shift) < kPlain * noise_.spread() || !inquiry_.layout.probe_at(latest)) {
      return std::nullopt;
    }
    const Match match = most_telling_match(rivals, inquiry_.layout, noise_, std::array{latest});
    const Build build = dossier_.build_of(match.other);
    if (ledger_.tally(build, workload_).runs() > 0) return std::nullopt;
    return shuffled_round(ledger_, Phase::locate, std::array{build}, workload_, 1);
  }

  [[nodiscard]] Round round_of(const Match& match, Phase phase, std::size_t pairs) const {
    const std::array builds{dossier_.build_of(match.one), dossier_.build_of(match.other)};
    return shuffled_round(ledger_, phase, builds, workload_, pairs);
  }

  // The probes that are known to report the case, so that a run beside them shows whether another does.
  [[nodiscard]] std::vector<NodeId> references() const {
    std::vector<NodeId> nodes = inquiry_.layout.probes;
    std::erase_if(nodes, [&](NodeId node) { return !reports(ledger_, node, id_); });
    return nodes;
  }

  // Every search ends: each finding, and two tries that lead nowhere, may cost this much.
  [[nodiscard]] bool exhausted() const {
    const auto& claims = dossier_.claims();
    const auto findings =
        static_cast<double>(std::count_if(claims.begin(), claims.end(), [&](const Claim& claim) {
          return try_claim(dossier_, claim, claim.lead).standing == Trial::Standing::proven;
        }));
    const auto at_once = static_cast<double>(ledger_.policy().parallel_builds);
    const double rounds =
        std::log2(static_cast<double>(dossier_.graph().nodes.size())) / std::log2(at_once + 1);
    const auto builds =
        static_cast<double>(std::count_if(ledger_.builds().begin(), ledger_.builds().end(), [&](Build build) {
          return build.copy >= dossier_.base_copy() && !ledger_.useless(build, id_);
        }));
    const auto runs =
        static_cast<double>(ledger_.runs(workload_, Phase::locate) + ledger_.runs(workload_, Phase::confirm));
    return builds > (findings + 2) * (at_once * std::ceil(rounds) + 8) ||
           runs > (findings + 2) * 2 * static_cast<double>(kSearchAllowance.pairs(ledger_, workload_));
  }

  const Dossier& dossier_;
  const Ledger& ledger_;
  CaseId id_;
  WorkloadId workload_;
  const Noise& noise_;
  const Inquiry& inquiry_;
  Leads leads_;
};

// Every run informs all the followed cases of its workload.
Plan for_all_followed(const Dossier& dossier, Plan plan, std::vector<CaseId> followed) {
  if (auto* round = std::get_if<Round>(&plan.step)) {
    std::erase_if(followed, [&](CaseId id) {
      return dossier.ledger().cases()[id].workload != round->runs.front().workload;
    });
    std::sort(followed.begin(), followed.end());
    round->cases = std::move(followed);
  }
  return plan;
}

}  // namespace

Plan plan_next(const Dossier& dossier) {
  if (broken_end(dossier.ledger(), dossier.good(), dossier.bad())) return {};
  if (auto step = reproduce(dossier, Thoroughness::enough_to_start)) return {.step = std::move(*step)};
  const std::vector<CaseId> followed = dossier.followed();
  std::vector<Pursuit> pursuits;
  for (const CaseId id : followed) {
    if (auto plan = pursuits.emplace_back(dossier, id).follow_leads()) {
      return for_all_followed(dossier, std::move(*plan), followed);
    }
  }
  for (const Pursuit& pursuit : pursuits) {
    if (auto plan = pursuit.insist()) return for_all_followed(dossier, std::move(*plan), followed);
    if (auto plan = pursuit.account()) return for_all_followed(dossier, std::move(*plan), followed);
  }
  if (std::any_of(pursuits.begin(), pursuits.end(), [](const Pursuit& p) { return p.has_proof(); }))
    return {};
  return {.step = reproduce(dossier, Thoroughness::until_verdicts).value_or(Done{})};
}

bool short_of_time(const Ledger& ledger, WorkloadId workload) {
  constexpr double kRunsToJudgeAndConfirm = 24;
  return ledger.seconds_left() <
         ledger.build_seconds(workload) + kRunsToJudgeAndConfirm * ledger.run_seconds(workload);
}

}  // namespace culprit::bisect

#include "bisect/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>

#include "bisect/evidence/contrasts.hpp"
#include "bisect/evidence/duel.hpp"
#include "bisect/evidence/health.hpp"
#include "bisect/evidence/schedule.hpp"
#include "bisect/locate/offsets.hpp"

namespace culprit::bisect {
namespace {

// One case of one revision against the first.
struct Judgement {
  enum class Need { nothing, runs, fresh_builds };

  Duel duel;
  Verdict verdict = Verdict::unsure;
  Need need = Need::nothing;
  bool offset = false;  // the runs differ, and the builds' offsets could be why
  bool suspicious = false;
};

std::size_t latest_copy(const Series& series, NodeId revision) {
  std::size_t copy = 0;
  for (const Observation& seen : series.observations) {
    if (seen.build.node == revision) copy = std::max(copy, seen.build.copy);
  }
  return copy;
}

double doubt_from_offsets(const Series& series, NodeId revision, double shift, double tests) {
  std::vector<Contrast> contrasts = contrasts_of(series);
  std::erase_if(contrasts, [&](const Contrast& c) { return c.from.node != 0 || c.to.node != revision; });
  const Hypothesis changed{.terms = {{[](NodeId node) { return node != 0; }, shift}},
                           .log_prior = -std::log(tests)};
  return weigh_with_offsets(std::array{changed, Hypothesis{}}, contrasts, series).back();
}

}  // namespace

struct Comparison::State {
  [[nodiscard]] bool comparable(NodeId revision, CaseId id) const {
    return reports(ledger, 0, id) && reports(ledger, revision, id);
  }

  [[nodiscard]] Judgement judge(const Series& series, NodeId revision) const {
    const auto tests = static_cast<double>(ledger.cases().size() * (revisions - 1));
    const std::size_t copy = latest_copy(series, revision);
    const bool stale = ledger.policy().incremental_builds && copy == 0;
    const bool only_clean = ledger.policy().incremental_builds && copy > 0;
    Judgement result{
        Duel(series, 0, revision, [&](const Observation& o) { return !only_clean || o.build.copy > 0; })};
    const double shift = result.duel.shift();
    const Verdict verdict = result.duel.verdict(ledger.risk() / tests, ledger.risk());
    const bool worse = shift > 0 && reaches_threshold(shift, series.measured);
    if (verdict == Verdict::unsure) {
      result.need = Judgement::Need::runs;
      // A suite with no change has such a case at most one time in five.
      result.suspicious = worse && result.duel.evidence(Direction::worse) >= std::log(5 * tests);
      return result;
    }
    const bool small = is_change(verdict) && std::abs(shift) < kOffsetReach;
    const double doubt = small && copy > 0 ? doubt_from_offsets(series, revision, shift, tests) : 0;
    if ((is_change(verdict) && stale) || (small && (copy == 0 || doubt > kDoubtPerRisk * ledger.risk()))) {
      result.need = doubt > kHopelessDoubt ? Judgement::Need::nothing : Judgement::Need::fresh_builds;
      result.offset = small && copy > 0;
      result.suspicious = worse && doubt <= kHopelessDoubt;
    } else {
      result.verdict = verdict;
    }
    return result;
  }

  // What one workload needs next.
  struct Request {
    std::set<NodeId> nodes;
    std::set<CaseId> cases;
    std::size_t copy = 0;
    bool exact = true;
  };

  void add_needs(Request& request, const Series& series, NodeId revision) const {
    const WorkloadId workload = series.measured.workload;
    if (!comparable(revision, series.id) || fault_of(ledger, {0, 0}, {revision, 0}, workload)) return;
    const Judgement judgement = judge(series, revision);
    std::size_t copy =
        latest_copy(series, revision) + (judgement.need == Judgement::Need::fresh_builds ? 1 : 0);
    while (ledger.useless({0, copy}, series.id) || ledger.useless({revision, copy}, series.id)) ++copy;
    const bool has_had_its_runs =
        ledger.tally({revision, copy}, workload).runs() >= kComparisonAllowance.pairs(ledger, workload);
    if (judgement.need == Judgement::Need::nothing || has_had_its_runs || copy > kMostFreshCopies) return;
    // The lowest copy goes first, so that runs settle all that they can before anything more is built.
    if (!request.nodes.empty() && copy > request.copy) return;
    if (copy != request.copy) request = {.copy = copy};
    request.nodes.insert({0, revision});
    request.cases.insert(series.id);
    request.exact = request.exact && series.exact;
  }

  [[nodiscard]] Request request_of(WorkloadId workload) const {
    Request request;
    for (NodeId revision = 1; revision < revisions; ++revision) {
      if (!fault_of(ledger, {0, 0}, {revision, 0}, workload) &&
          !acquainted(ledger, {0, 0}, {revision, 0}, workload)) {
        request.nodes.insert({0, revision});
      }
    }
    if (!request.nodes.empty()) return request;
    for (CaseId id = 0; id < ledger.cases().size(); ++id) {
      if (ledger.cases()[id].workload != workload) continue;
      const Series series = Series::of(ledger, id);
      for (NodeId revision = 1; revision < revisions; ++revision) add_needs(request, series, revision);
    }
    return request;
  }

  [[nodiscard]] Step step_for(const Request& request, WorkloadId workload) const {
    const Phase phase = request.copy == 0 ? Phase::reproduce : Phase::confirm;
    std::vector<Build> builds;
    for (const NodeId node : request.nodes) builds.push_back({node, request.copy});
    if (auto missing = missing_builds(ledger, phase, builds)) return *missing;
    const std::size_t pairs = ledger.tally(builds.back(), workload).runs();
    const std::size_t each = request.exact ? (pairs == 0 ? 2 : 1) : next_block(pairs);
    Round round = shuffled_round(ledger, phase, builds, workload, each);
    round.cases = {request.cases.begin(), request.cases.end()};
    return round;
  }

  // The workloads take turns, so that a budget is shared among them.
  [[nodiscard]] Step plan() const {
    std::vector<WorkloadId> workloads(ledger.workloads());
    std::iota(workloads.begin(), workloads.end(), 0);
    std::stable_sort(workloads.begin(), workloads.end(), [&](WorkloadId a, WorkloadId b) {
      return ledger.runs(a, Phase::reproduce) < ledger.runs(b, Phase::reproduce);
    });
    for (const WorkloadId workload : workloads) {
      const Request request = request_of(workload);
      if (!request.nodes.empty()) return step_for(request, workload);
    }
    return Done{};
  }

  std::size_t revisions;
  Ledger ledger;
};

Comparison::Comparison(std::size_t revisions, const Policy& policy, std::size_t workloads)
    : state_(std::make_unique<State>(State{revisions, Ledger(revisions, workloads, policy)})) {}
Comparison::Comparison(Comparison&&) noexcept = default;
Comparison& Comparison::operator=(Comparison&&) noexcept = default;
Comparison::~Comparison() = default;

CaseId Comparison::add_case(const Case& added) { return state_->ledger.add_case(added); }
void Comparison::record(const BuildRecord& build) { state_->ledger.record(build); }
void Comparison::record(const RoundRecord& round) { state_->ledger.record(round); }

Step Comparison::next() const {
  Step step = state_->plan();
  return affordable(state_->ledger, step) ? step : Done{};
}

Compared Comparison::result(NodeId revision) const {
  if (revision == 0 || revision >= state_->revisions) throw std::invalid_argument("no such later revision");
  const Ledger& ledger = state_->ledger;
  Compared compared{.broken_end = broken_end(ledger, {0, 0}, {revision, 0})};
  if (compared.broken_end) return compared;
  compared.caveats = health_caveats(ledger, {0, 0}, {revision, 0});
  Caveat too_noisy{.kind = Caveat::Kind::too_noisy};
  Caveat offset{.kind = Caveat::Kind::build_offset};
  for (CaseId id = 0; id < ledger.cases().size(); ++id) {
    if (!state_->comparable(revision, id)) continue;
    const Judgement judgement = state_->judge(Series::of(ledger, id), revision);
    compared.cases.push_back(judgement.duel.change(judgement.verdict, ledger.risk()));
    if (judgement.suspicious) compared.suspicious.push_back(id);
    if (judgement.verdict == Verdict::unsure) (judgement.offset ? offset : too_noisy).cases.push_back(id);
  }
  if (!offset.cases.empty()) offset.nodes = {revision};
  add_caveat(compared.caveats, std::move(too_noisy));
  add_caveat(compared.caveats, std::move(offset));
  const Step step = state_->plan();
  if (!std::holds_alternative<Done>(step) && !affordable(ledger, step)) {
    compared.caveats.push_back({.kind = Caveat::Kind::budget_spent});
  }
  return compared;
}

}  // namespace culprit::bisect

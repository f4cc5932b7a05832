#include "bisect/answer/glance.hpp"

#include <algorithm>
#include <cmath>

#include "bisect/plan/pursuit.hpp"
#include "bisect/proof/leads.hpp"

namespace culprit::bisect {
namespace {

Phase phase_of(const Step& step) {
  if (const auto* builds = std::get_if<Builds>(&step)) return builds->phase;
  if (const auto* round = std::get_if<Round>(&step)) return round->phase;
  return Phase::account;
}

Progress::Measured measured_at(const Dossier& dossier, Build build, std::optional<CaseId> lead) {
  const Ledger& ledger = dossier.ledger();
  Progress::Measured measured{.node = build.node};
  for (const Build copy : ledger.builds()) {
    for (WorkloadId workload = 0; copy.node == build.node && workload < ledger.workloads(); ++workload) {
      measured.runs += ledger.tally(copy, workload).runs();
    }
  }
  if (ledger.failed(build)) {
    measured.standing = Progress::Standing::does_not_build;
  } else if (lead && ledger.useless(build, *lead)) {
    measured.standing = Progress::Standing::does_not_run;
  } else if (const auto shift = lead ? measured_shift(dossier, *lead, build.node) : std::nullopt) {
    const Case& leading = ledger.cases()[*lead];
    const Inquiry& inquiry = dossier.inquiry(*lead);
    const auto level = [&](NodeId node) {
      return inquiry.best.level(inquiry.layout, inquiry.layout.probe_at(node).value());
    };
    if (has_ratio(*shift)) measured.ratio = ratio_of(*shift, leading);
    const bool changed = reaches_threshold(level(build.node) - level(dossier.graph().good), leading);
    measured.standing = changed ? Progress::Standing::changed : Progress::Standing::like_good;
  }
  return measured;
}

void estimate_rest(Progress& progress, const Dossier& dossier, const Plan& plan) {
  const Ledger& ledger = dossier.ledger();
  const double halvings = std::ceil(std::log2(std::max(1.0, static_cast<double>(progress.suspects.size()))));
  const auto at_once = static_cast<double>(ledger.policy().parallel_builds);
  const double batches = std::ceil(halvings / std::log2(at_once + 1));
  progress.builds_left = std::min(static_cast<std::size_t>(batches * at_once), progress.suspects.size());
  double seconds = batches * ledger.build_seconds(plan.lead ? ledger.cases()[*plan.lead].workload : 0);
  if (plan.jump) {
    seconds += halvings * seconds_to_judge(dossier, *plan.lead, plan.jump->shift) +
               seconds_to_confirm(dossier, *plan.lead, plan.jump->shift);
  }
  progress.seconds_left = std::clamp(ledger.seconds_left(), 0.0, seconds);
}

}  // namespace

Progress glance(const Dossier& dossier, const Plan& plan) {
  Progress progress{.phase = phase_of(plan.step), .leading_case = plan.lead};
  const std::vector<CaseId> followed = dossier.followed();
  if (!plan.lead && !followed.empty()) progress.leading_case = followed.front();
  for (const Build build : dossier.ledger().builds()) {
    if (build == dossier.build_of(build.node))
      progress.measured.push_back(measured_at(dossier, build, progress.leading_case));
  }
  if (plan.jump) {
    progress.suspects = suspects_of(dossier, *plan.lead, *plan.jump);
  } else if (progress.phase == Phase::reproduce) {
    for (NodeId node = dossier.graph().good + 1; node <= dossier.graph().bad(); ++node)
      progress.suspects.push_back(node);
  } else if (!dossier.claims().empty()) {
    progress.suspects = dossier.claims().back().site.suspects;
  }
  if (!std::holds_alternative<Done>(plan.step)) estimate_rest(progress, dossier, plan);
  return progress;
}

}  // namespace culprit::bisect

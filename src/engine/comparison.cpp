#include "engine/comparison.hpp"

#include <algorithm>

#include "bisect/comparison.hpp"
#include "engine/build_paths.hpp"

namespace culprit::engine {
namespace {

Verdict verdict_of(const bisect::Compared& compared, const Ends& ends) {
  const auto any = [&](Verdict verdict) {
    return std::ranges::count(compared.cases, verdict, &bisect::Change::verdict) > 0;
  };
  if (any(Verdict::slower)) return Verdict::slower;
  // A gate must not pass for lack of time, or with nothing to compare, or because a workload has broken.
  const bool cut_short = !ends.finished && any(Verdict::unsure);
  const bool broke = std::ranges::any_of(compared.caveats, [](const bisect::NodeCaveat& caveat) {
    return caveat.kind == Caveat::workloads_broken && caveat.nodes != std::vector<bisect::NodeId>{0};
  });
  if (!compared.suspicious.empty() || cut_short || compared.cases.empty() || broke || ends.may_hide_a_change)
    return Verdict::unsure;
  return any(Verdict::faster) ? Verdict::faster : Verdict::same;
}

}  // namespace

std::vector<Comparison> compare_all(Workspace& workspace, Job& job, const StagePlan& plan,
                                    const std::vector<Revision>& revisions) {
  check_build_paths(workspace, revisions);
  Stage stage(workspace, job, plan, revisions);
  bisect::Comparison planner(revisions.size(), stage.policy(), workspace.config.workloads.size());
  stage.drive(planner);
  std::vector<Comparison> all;
  for (bisect::NodeId node = 1; node < revisions.size(); ++node) {
    const auto compared = planner.result(node);
    auto& comparison = all.emplace_back(Comparison{stage.conclude(compared, 0, node)});
    comparison.verdict = verdict_of(compared, comparison);
    for (const auto& change : compared.cases) {
      if (std::ranges::count(compared.suspicious, change.id) > 0)
        comparison.suspicious.push_back(stage.cases().describe(change));
    }
  }
  return all;
}

}  // namespace culprit::engine

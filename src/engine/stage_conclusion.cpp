// How a stage ends: from a planner's numbers to the model's cases, caveats and errors.
#include <algorithm>

#include "base/lists.hpp"
#include "engine/stage.hpp"

namespace culprit::engine {

Ends Stage::conclude(const bisect::Between& found, bisect::NodeId before, bisect::NodeId after) {
  const bool planner_ran_out =
      std::ranges::count(found.caveats, Caveat::budget_spent, &bisect::NodeCaveat::kind) > 0;
  Ends ends{.cases = cases_.describe(found.cases),
            .caveats = describe(found.caveats, before, after),
            .broken = check(found.broken_end),
            .finished = done_ && !planner_ran_out};
  if (!ends.finished) {
    // What is open for lack of time is not known to be noisy.
    std::erase_if(ends.caveats, [](const Caveat& caveat) { return caveat.kind == Caveat::too_noisy; });
    if (!planner_ran_out) ends.caveats.emplace_back(Caveat::budget_spent);
  }
  for (const auto& doubts :
       {output_.weigh(revisions_[before], revisions_[after], ends.cases), cases_.doubts(ends.cases)}) {
    append(ends.caveats, doubts.caveats);
    ends.may_hide_a_change |= doubts.may_hide_a_change;
  }
  for (const auto& [id, spread] : found.build_spreads) {
    const auto& key = cases_[id];
    db::add_build_spread(workspace_.database, job_.id(),
                         {config_.workloads[key.workload].name, key.name, key.metric, spread});
  }
  return ends;
}

std::optional<Broken> Stage::check(const std::optional<bisect::BrokenEnd>& broken_end) {
  using Kind = bisect::BrokenEnd::Kind;
  const auto unmatched = plan_.focus.empty() ? cases_.unmatched_selection() : std::nullopt;
  if (unmatched && (broken_end ? broken_end->kind == Kind::reports_nothing : !workspace_.out_of_budget()))
    job_.fail(*unmatched);
  if (!broken_end) return {};
  const auto& end = revisions_[broken_end->node];
  const auto& runner = job_.runner();
  Broken broken{end, broken_end->kind == Kind::does_not_build ? runner.build_error(end)
                                                              : runner.run_error(end, broken_end->workload)};
  if (plan_.broken_ends == BrokenEnds::fail_job) job_.fail(broken.error);
  return broken;
}

Caveats Stage::describe(const std::vector<bisect::NodeCaveat>& caveats, bisect::NodeId before,
                        bisect::NodeId after) const {
  Caveats described;
  for (const auto& [kind, nodes, ids, workload_ids] : caveats) {
    std::vector<CaseName> cases;
    std::vector<Revision> revisions;
    std::vector<std::string> workloads;
    for (const auto id : ids) cases.push_back(CaseName::of(cases_.describe(bisect::Change{.id = id})));
    for (const auto id : workload_ids) workloads.push_back(config_.workloads[id].name);
    for (const auto node : nodes) {
      // An end is not stepped around: its workload is left out, which has a caveat of its own.
      if (kind != Caveat::unusable || (node != before && node != after))
        revisions.push_back(revisions_[node]);
    }
    // To a stage on a few cases, a workload that has none of them looks broken.
    if (kind == Caveat::workloads_broken && !plan_.focus.empty()) continue;
    if (kind == Caveat::unusable && revisions.empty()) continue;
    described.emplace_back(kind, cases, revisions, workloads, revisions_[before], revisions_[after]);
  }
  return described;
}

}  // namespace culprit::engine

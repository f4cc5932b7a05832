#include "engine/search.hpp"

#include <algorithm>
#include <numeric>

#include "bisect/search.hpp"
#include "engine/commentary.hpp"

namespace culprit::engine {
namespace {

void mark_cached(bisect::Search& planner, const Workspace& workspace, const Range& range) {
  auto cached = workspace.executor->are_cached(range.revisions, 0);
  for (const auto end : {range.graph.good, range.graph.bad()})
    cached[end] =
        workspace.executor->are_cached({range.revisions[end]}, lab::clean_copy(workspace.config)).front();
  for (bisect::NodeId node = 0; node < cached.size(); ++node) {
    if (cached[node]) planner.mark_cached(node);
  }
}

// The measured commits on either side of the suspects are the ones that the search runs again.
void spare_bracket(lab::Executor& executor, const Range& range, const bisect::Progress& progress) {
  auto below = range.graph.good, above = range.graph.bad();
  for (const auto& measured : progress.measured) {
    if (progress.suspects.empty() || measured.runs == 0) continue;
    if (measured.node < progress.suspects.front()) below = std::max(below, measured.node);
    if (measured.node >= progress.suspects.back()) above = std::min(above, measured.node);
  }
  executor.spare({range.revisions[below], range.revisions[above]});
}

void add_findings(Searched& searched, const bisect::Conclusion& conclusion, const CaseTable& cases,
                  const Range& range) {
  for (const auto& found : conclusion.findings) {
    searched.suspects.push_back(found.suspects);
    searched.result.findings.push_back(
        {.direction = found.regression ? Direction::regression : Direction::improvement,
         .confidence = found.confidence,
         .cases = cases.describe(found.cases),
         .before = range.revisions[range.graph.nodes[found.suspects.front()].parents.at(0)],
         .after = range.revisions[found.suspects.back()]});
  }
  for (const auto& creep : conclusion.creeps) {
    auto& profile = searched.result.creeps.emplace_back(Creep{cases.describe(creep.change)}).profile;
    for (const auto& [node, ratio] : creep.profile) profile.push_back(range.point(node, ratio));
  }
}

}  // namespace

Range Range::chain(std::vector<Revision> revisions) {
  const auto length = revisions.size();
  Range range{bisect::Graph::chain(length), std::move(revisions), std::vector<long>(length),
              static_cast<long>(length) - 1};
  std::iota(range.positions.begin(), range.positions.end(), 0);
  return range;
}

Point Range::point(bisect::NodeId node, std::optional<double> ratio) const {
  Point point{revisions[node].commit, positions[node], ratio};
  if (revisions[graph.good].commit == revisions.back().commit) point.toolchain = revisions[node].toolchain;
  return point;
}

Searched search(Workspace& workspace, Job& job, const StagePlan& plan, const Range& range) {
  if (range.ends_alike) {
    return {{.outcome = Outcome::no_change, .caveats = {Caveat::ends_alike}, .commits = range.points}};
  }
  Stage stage(workspace, job, plan, range.revisions);
  bisect::Search planner(range.graph, stage.policy(), workspace.config.workloads.size());
  mark_cached(planner, workspace, range);
  Commentary commentary(workspace.events, job, stage.cases(), range);
  stage.drive(planner, [&](const bisect::NextStep& step) {
    const auto progress = planner.progress();
    if (workspace.config.build.incremental) spare_bracket(*workspace.executor, range, progress);
    commentary.tell(planner, progress, step);
  });

  const auto conclusion = planner.conclusion();
  auto ends = stage.conclude(conclusion, range.graph.good, range.graph.bad());
  const bool doubtful = ends.may_hide_a_change && conclusion.outcome == Outcome::no_change;
  Searched searched{.result = {.outcome = doubtful ? Outcome::inconclusive : conclusion.outcome,
                               .unexplained = stage.cases().describe(conclusion.unexplained),
                               .caveats = std::move(ends.caveats),
                               .commits = range.points,
                               .ends = std::move(ends.cases)},
                    .broken = ends.broken.has_value(),
                    .finished = ends.finished};
  add_findings(searched, conclusion, stage.cases(), range);
  for (const auto& measured : planner.progress().measured)
    searched.result.measured.push_back(range.point(measured.node, measured.ratio));
  std::ranges::stable_sort(searched.result.measured, {}, &Point::position);
  return searched;
}

}  // namespace culprit::engine

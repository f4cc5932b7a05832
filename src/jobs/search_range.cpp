#include "jobs/search_range.hpp"

#include <algorithm>
#include <set>

#include "bisect/search.hpp"
#include "jobs/caveats.hpp"
#include "jobs/commentary.hpp"
#include "jobs/experiment.hpp"
#include "jobs/priors.hpp"
#include "jobs/sources.hpp"

namespace culprit::jobs {
namespace {

constexpr std::size_t most_described_suspects = 10;

report::Outcome to_report(bisect::Outcome outcome) {
  switch (outcome) {
    case bisect::Outcome::found:
      return report::Outcome::found;
    case bisect::Outcome::narrowed:
      return report::Outcome::narrowed;
    case bisect::Outcome::no_change:
      return report::Outcome::no_change;
    case bisect::Outcome::inconclusive:
      break;
  }
  return report::Outcome::inconclusive;
}

report::Finding describe(const Experiment& experiment, const Range& range, const bisect::Finding& found) {
  report::Finding finding{
      .direction = found.regression ? report::Direction::regression : report::Direction::improvement,
      .confidence = found.confidence,
      .cases = experiment.cases().describe(found.cases),
      .before = range.revisions[range.graph.nodes[found.suspects.front()].parents.at(0)],
      .after = range.revisions[found.suspects.back()]};
  const bool alone = found.suspects.size() == 1;
  if (range.along_toolchains) {
    for (const auto node : found.suspects)
      finding.toolchain_suspects.push_back(range.revisions[node].toolchain);
    if (alone) finding.toolchain = finding.after.toolchain;
    return finding;
  }
  for (const auto node : found.suspects) {
    const auto& commit = finding.suspects.emplace_back(experiment.revision(node).commit);
    if (finding.details.size() < most_described_suspects) {
      finding.details.push_back(experiment.job().workspace().summarise(commit, alone));
    }
  }
  if (!alone) return finding;
  finding.commit = finding.suspects.front();
  auto& workspace = experiment.job().workspace();
  keep_source(workspace.database, workspace.repository, *finding.commit);
  return finding;
}

report::BisectResult describe(const Experiment& experiment, const Range& range,
                              const bisect::Conclusion& conclusion) {
  const auto& cases = experiment.cases();
  auto ends = judge(experiment, conclusion.ends, conclusion.caveats, range.graph.good, range.graph.bad());
  report::BisectResult result{.outcome = to_report(conclusion.outcome),
                              .unexplained = cases.describe(conclusion.unexplained),
                              .caveats = std::move(ends.caveats),
                              .commits = range.commits,
                              .ends = std::move(ends.cases)};
  if (ends.may_hide_a_change && result.outcome == report::Outcome::no_change)
    result.outcome = report::Outcome::inconclusive;
  for (const auto& finding : conclusion.findings)
    result.findings.push_back(describe(experiment, range, finding));
  for (const auto& creep : conclusion.creeps) {
    auto& profile = result.creeps.emplace_back(report::Creep{cases.describe(creep.change)}).profile;
    for (const auto& [node, ratio] : creep.profile) profile.push_back(point_of(range, node, ratio));
  }
  return result;
}

void mark_cached(bisect::Search& search, Workspace& workspace, const Range& range) {
  // Without build.paths, only a commit's own build can stand for it.
  std::set<std::string> built;
  for (const auto& stock : workspace.lab.builder().cache().list()) built.insert(stock.label.commit);
  const bool builds_are_shared = !workspace.config.build.paths.empty() && !built.empty();
  std::vector<bisect::NodeId> nodes;
  std::vector<lab::Revision> revisions;
  for (bisect::NodeId node = 0; node < range.revisions.size(); ++node) {
    if (!builds_are_shared && !built.contains(range.revisions[node].commit)) continue;
    nodes.push_back(node);
    revisions.push_back(to_lab(range.revisions[node]));
  }
  const auto ordinary = workspace.lab.builder().are_cached(revisions);
  const auto copy_of_ends = lab::clean_copy(workspace.config);
  const auto clean =
      copy_of_ends == 0 ? ordinary : workspace.lab.builder().are_cached(revisions, copy_of_ends);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const bool is_end = nodes[i] == range.graph.good || nodes[i] == range.graph.bad();
    if ((is_end ? clean : ordinary)[i]) search.mark_cached(nodes[i]);
  }
}

// The measured commits on either side of the suspects are the ones that the search runs again.
void spare_bracket(lab::Builder& builder, const Range& range, const bisect::Progress& progress) {
  auto below = range.graph.good, above = range.graph.bad();
  for (const auto& measured : progress.measured) {
    if (progress.suspects.empty() || measured.runs == 0) continue;
    if (measured.node < progress.suspects.front()) below = std::max(below, measured.node);
    if (measured.node >= progress.suspects.back()) above = std::min(above, measured.node);
  }
  builder.spare({to_lab(range.revisions[below]), to_lab(range.revisions[above])});
}

}  // namespace

Searched search_range(Job& job, const std::string& stage, const Range& range, BrokenEnds broken_ends) {
  if (range.ends_alike) {
    return {{.outcome = report::Outcome::no_change,
             .caveats = {"Nothing was measured: both ends have the same files under build.paths."},
             .commits = range.commits}};
  }
  auto& workspace = job.workspace();
  Experiment experiment(job, stage, range.revisions);
  bisect::Search search(with_priors(job, stage, range), experiment.policy(),
                        workspace.config.workloads.size());
  mark_cached(search, workspace, range);

  Commentary commentary(experiment, range);
  const bool done = experiment.drive(search, [&](const bisect::Step& step) {
    const auto progress = search.progress();
    if (workspace.config.build.incremental) spare_bracket(workspace.lab.builder(), range, progress);
    commentary.tell(search, progress, step);
  });

  auto conclusion = search.conclusion();
  if (broken_ends == BrokenEnds::fail_job) experiment.check(conclusion.broken_end);
  experiment.learn(conclusion.build_spreads);
  const bool finished = note_budget(conclusion.caveats, done);
  auto result = describe(experiment, range, conclusion);
  for (const auto& measured : search.progress().measured) {
    result.measured.push_back(point_of(range, measured.node, measured.ratio));
  }
  std::ranges::stable_sort(result.measured, {}, &report::Point::position);
  return {std::move(result), std::move(conclusion), finished};
}

}  // namespace culprit::jobs

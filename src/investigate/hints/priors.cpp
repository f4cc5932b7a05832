#include "investigate/hints/priors.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "config/case_policy.hpp"
#include "db/history.hpp"
#include "db/journal.hpp"
#include "investigate/hints/touches.hpp"

namespace culprit::investigate {
namespace {

using bisect::NodeId;

// A commit that changes only prose and pictures, beside any other. Being wrong costs log2(50), under 6
// builds.
constexpr double prose_weight = 0.02;

// Stored timings hold nine tenths of the prior. Timings that mislead cost log2(10), about 3 builds.
constexpr double history_weight = 9;

// A stretch with less of the change than this shows only noise.
constexpr double least_share = 0.01;

void weigh_by_files(const git::Repository& repository, const engine::Range& range, bisect::Graph& graph) {
  if (graph.nodes.size() > most_commits_to_read) return;
  const auto touched = touches(graph, contents_along(repository, range, all_but_prose()));
  for (NodeId id = graph.good + 1; id <= graph.bad(); ++id)
    graph.nodes[id].prior *= touched[id] > 0 ? 1 : prose_weight;
}

// Shares one series' change out among the stretches between its points, by the squares of their steps.
void add_steps(const std::map<NodeId, double>& levels, double threshold, db::Priors& stretches) {
  if (levels.size() < 3 ||
      std::abs(levels.rbegin()->second - levels.begin()->second) <= std::log1p(threshold))
    return;
  db::Priors steps;
  double total = 0;
  for (auto before = levels.begin(), after = std::next(before); after != levels.end(); ++before, ++after) {
    total += steps[{before->first, after->first}] = std::pow(after->second - before->second, 2);
  }
  for (const auto& [stretch, square] : steps) stretches[stretch] += square / total;
}

// A merge's side branch comes between its parent and itself, so stretches of the main line hold their
// branches.
std::unordered_map<std::string_view, NodeId> main_line_nodes(const engine::Range& range) {
  std::unordered_map<std::string_view, NodeId> nodes{
      {range.revisions[range.graph.good].commit, range.graph.good}};
  for (auto node = range.graph.bad(); node > range.graph.good;
       node = range.graph.nodes[node].parents.front()) {
    nodes.emplace(range.revisions[node].commit, node);
  }
  return nodes;
}

db::Priors stored_steps(engine::Workspace& workspace, const engine::Range& range) {
  const auto nodes = main_line_nodes(range);
  db::History history(workspace.database);
  const auto in_range = [&](const db::Commit& commit) { return nodes.contains(commit.hash); };
  if (std::ranges::count_if(history.commits(), in_range) < 3) return {};

  const auto machine = workspace.executor->machine();
  db::Priors stretches;
  for (const auto& series : db::list_series(workspace.database)) {
    const auto policy = config::policy_for(
        workspace.config,
        {.case_name = series.case_name, .metric = series.metric, .decides = series.decides});
    if (!policy.counts() || series.testbed != Testbed{machine.gpu, machine.cpu}) continue;
    std::map<NodeId, double> levels;
    for (const auto& point : history.points(series)) {
      const auto node = nodes.find(history.commits()[point.commit].hash);
      const bool same_toolchain = history.setups()[point.setup].toolchain == range.revisions.back().toolchain;
      if (node != nodes.end() && same_toolchain && point.value > 0)
        levels[node->second] = std::log(point.value);
    }
    add_steps(levels, policy.threshold, stretches);
  }
  return stretches;
}

// The job's own runs join the history, and a resumed search must start from the priors that it first had.
db::Priors steps_at_start(engine::Workspace& workspace, const engine::Job& job, const std::string& stage,
                          const engine::Range& range) {
  if (!job.journal().earlier_steps(stage).empty()) return db::priors_of(workspace.database, job.id(), stage);
  auto stretches = stored_steps(workspace, range);
  std::erase_if(stretches, [](const auto& stretch) { return !(stretch.second > least_share); });
  db::set_priors(workspace.database, job.id(), stage, stretches);
  return stretches;
}

void weigh_by_history(const db::Priors& stretches, bisect::Graph& graph) {
  double shares = 0;
  for (const auto& [stretch, share] : stretches) shares += share;
  const auto commits = static_cast<double>(graph.bad() - graph.good);
  std::vector<double> factors(graph.nodes.size(), 1);
  for (const auto& [stretch, share] : stretches) {
    const auto [before, last] = stretch;
    for (auto node = before + 1; node <= last; ++node) {
      factors.at(node) += history_weight * commits * share / shares / static_cast<double>(last - before);
    }
  }
  for (NodeId node = 0; node < factors.size(); ++node) graph.nodes[node].prior *= factors[node];
}

}  // namespace

void add_priors(engine::Workspace& workspace, const engine::Job& job, const std::string& stage,
                engine::Range& range) {
  weigh_by_files(workspace.repository, range, range.graph);
  weigh_by_history(steps_at_start(workspace, job, stage, range), range.graph);
}

}  // namespace culprit::investigate

#include "simulation/history.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "bisect/locate/partition.hpp"

namespace culprit::bisect::simulation {
namespace {

std::vector<NodeId> tightest(const FakeHistory& history, NodeId step) {
  NodeId first = step;
  NodeId last = step;
  while (history.broken.contains(first - 1)) --first;
  while (history.broken.contains(last)) ++last;
  std::vector<NodeId> suspects(last + 1 - first);
  std::iota(suspects.begin(), suspects.end(), first);
  return suspects;
}

bool is_true(const FakeHistory& history, const ProvenClaim& finding) {
  return std::any_of(history.steps.begin(), history.steps.end(), [&](const Planted& step) {
    const bool worse =
        (step.factor > 1 || step.extra > 0) != history.cases[step.id].measured.higher_is_better;
    return std::binary_search(finding.suspects.begin(), finding.suspects.end(), step.node) &&
           (worse == finding.regression || finding.suspects.size() > 1);
  });
}

}  // namespace

FakeHistory::FakeHistory(std::size_t commits, Trace noise, double threshold)
    : graph(Graph::chain(commits + 1)),
      cases{{.measured = {.threshold = threshold}, .noise = std::move(noise)}} {}

FakeHistory& FakeHistory::step_at(NodeId node, double factor, CaseId id) {
  steps.push_back({node, factor, id});
  return *this;
}

std::vector<double> FakeHistory::values_at(NodeId node) const {
  std::vector<double> values;
  values.reserve(cases.size());
  for (const FakeCase& fake : cases) values.push_back(fake.value);
  const std::vector<bool> inherited = ancestry(graph, std::array{node});
  for (const Planted& step : steps) {
    if (inherited[step.node]) values[step.id] = values[step.id] * step.factor + step.extra;
  }
  return values;
}

std::size_t FakeHistory::workloads() const {
  std::size_t count = 0;
  for (const FakeCase& fake : cases) count = std::max(count, fake.measured.workload + 1);
  return count;
}

Graph graph_with_merges(std::size_t commits, std::mt19937_64& random) {
  Graph graph{.nodes = {Node{}}};
  std::vector<NodeId> line{0};
  while (graph.bad() < commits) {
    NodeId tip = line[line.size() - 1 - random() % std::min<std::size_t>(3, line.size())];
    const std::size_t length = std::min(2 + random() % 11, commits - graph.nodes.size());
    for (std::size_t i = 0; i < length; ++i) {
      graph.nodes.push_back({.parents = {tip}});
      tip = graph.bad();
    }
    graph.nodes.push_back(
        {.parents = length == 0 ? std::vector{line.back()} : std::vector{line.back(), tip}});
    line.push_back(graph.bad());
  }
  return graph;
}

Grade grade(const FakeHistory& history, const Conclusion& conclusion) {
  std::set<std::vector<NodeId>> found;
  for (const ProvenClaim& finding : conclusion.findings) {
    if (!is_true(history, finding)) return Grade::blamed;
    found.insert(finding.suspects);
  }
  if (conclusion.outcome == Outcome::no_change)
    return history.steps.empty() && history.slow_runs.size() < 2 ? Grade::right : Grade::missed;
  std::set<std::vector<NodeId>> planted;
  for (const Planted& step : history.steps) planted.insert(tightest(history, step.node));
  const bool single =
      std::all_of(found.begin(), found.end(), [](const auto& nodes) { return nodes.size() == 1; });
  const bool complete = !planted.empty() && found == planted;
  return complete && conclusion.outcome == (single ? Outcome::found : Outcome::narrowed) ? Grade::right
                                                                                         : Grade::unsure;
}

}  // namespace culprit::bisect::simulation

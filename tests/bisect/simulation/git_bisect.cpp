#include "simulation/git_bisect.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/averages.hpp"
#include "bisect/locate/partition.hpp"
#include "bisect/locate/split.hpp"
#include "bisect/statistics/level.hpp"

namespace culprit::bisect::simulation {
namespace {

// Each case's level; empty if the revision does not build.
std::vector<double> measure(const FakeHistory& history, FakeLab& lab, NodeId node) {
  constexpr std::size_t kRuns = 5;
  if (!std::get<BuildRecord>(lab.perform(Builds{.builds = {{node}}}).front()).ok) return {};
  const auto round = std::get<RoundRecord>(
      lab.perform(PlannedRound{.runs = std::vector(kRuns, PlannedRun{{node}})}).front());
  std::vector<double> levels;
  for (CaseId id = 0; id < history.cases.size(); ++id) {
    std::vector<double> values;
    for (const RunRecord& run : round.runs) values.push_back(run.readings[id].samples.front());
    levels.push_back(level_of(median(values), history.cases[id].measured));
  }
  return levels;
}

}  // namespace

Conclusion git_bisect(const FakeHistory& history, FakeLab& lab) {
  Graph graph = history.graph;
  for (auto& node : graph.nodes) node.prior = 1;  // git has no hints.
  const std::vector<double> good = measure(history, lab, graph.good);
  const std::vector<double> bad = measure(history, lab, graph.bad());
  CaseId id = 0;
  for (CaseId other = 1; other < good.size(); ++other) {
    if (std::abs(bad[other] - good[other]) > std::abs(bad[id] - good[id])) id = other;
  }
  if (!reaches_threshold(bad[id] - good[id], history.cases[id].measured))
    return {.outcome = Outcome::no_change};

  std::vector<NodeId> suspects(graph.bad() - graph.good);
  std::iota(suspects.begin(), suspects.end(), graph.good + 1);
  std::vector<Availability> availability(graph.nodes.size(), Availability::unbuilt);
  while (true) {
    const Split split = choose_split(graph, suspects, availability, {.build_seconds = 1, .run_seconds = 1});
    if (split.nodes.empty()) break;
    const std::vector<double> levels = measure(history, lab, split.nodes.front());
    availability[split.nodes.front()] = levels.empty() ? Availability::broken : Availability::working;
    if (levels.empty()) continue;
    const bool like_bad = std::abs(levels[id] - bad[id]) < std::abs(levels[id] - good[id]);
    const std::vector<bool> inherited = ancestry(graph, split.nodes);
    std::erase_if(suspects, [&](NodeId node) { return inherited[node] != like_bad; });
  }
  return {.outcome = suspects.size() == 1 ? Outcome::found : Outcome::narrowed,
          .findings = {{.suspects = suspects, .regression = bad[id] > good[id]}}};
}

}  // namespace culprit::bisect::simulation

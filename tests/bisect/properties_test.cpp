// What holds for any graph, any mishaps and any order of runs.
#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "bisect/statistics/rank_test.hpp"
#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {
namespace {

std::size_t any_below(std::size_t limit) {
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
}

// Any shape of graph, with a boundary, a step or two, and commits that are skipped, broken or crash.
FakeHistory any_history() {
  FakeHistory history(3 + any_below(12), bell_curve(0.005, 1));
  Graph& graph = history.graph;
  graph.good = any_below(2);
  std::vector<bool> has_child(graph.nodes.size());
  for (NodeId node = 1; node < graph.bad(); ++node) {
    std::set<NodeId> parents{node - 1 - any_below(std::min<std::size_t>(node, 3))};
    if (any_below(4) == 0) parents.insert(any_below(node));
    graph.nodes[node].parents = {parents.begin(), parents.end()};
    for (const NodeId parent : parents) has_child[parent] = true;
    const std::size_t mishap = node == graph.good ? 3 : any_below(16);
    graph.nodes[node].skipped = mishap == 0;
    if (mishap == 1) history.broken.insert(node);
    if (mishap == 2) history.crashing.insert(node);
  }
  for (NodeId node = graph.good + 1; node + 1 < graph.bad(); ++node) {
    if (!has_child[node]) graph.nodes.back().parents.push_back(node);
  }
  history.step_at(graph.bad() - any_below(graph.bad() - graph.good), 1.5);
  if (any_below(2) == 0) history.step_at(graph.bad() - any_below(graph.bad() - graph.good), 1.2);
  return history;
}

// At this confidence, none of the few hundred searches below should be unlucky.
Policy any_policy() {
  return {.confidence = 0.9999,
          .seed = any_below(1000),
          .parallel_builds = 1 + any_below(6),
          .first_builds_may_be_stale = any_below(4) == 0};
}

TEST(Property, EveryFindingHoldsACulpritAndALoneStepIsAlwaysFound) {
  EXPECT_TRUE(rc::check([] {
    const FakeHistory history = any_history();
    const Policy policy = any_policy();
    const Conclusion conclusion = FakeLab(history, policy.seed).search(policy);
    RC_ASSERT(grade(history, conclusion) != Grade::blamed);
    if (history.steps.size() == 1) RC_ASSERT(conclusion.findings.size() == 1U);
  }));
}

TEST(Property, AResumedSearchDoesWhatAnUnbrokenOneWould) {
  EXPECT_TRUE(rc::check([] {
    const FakeHistory history = any_history();
    const Policy policy = any_policy();
    FakeLab lab(history, policy.seed);
    auto unbroken = lab.start<Search>(history.graph, policy);
    for (std::size_t steps = any_below(20); steps > 0; --steps) lab.advance(unbroken);
    const auto resumed = lab.resume<Search>(history.graph, policy);
    RC_ASSERT(resumed.next() == unbroken.next());
    RC_ASSERT(resumed.progress().suspects == unbroken.progress().suspects);
    RC_ASSERT(resumed.conclusion().outcome == unbroken.conclusion().outcome);
  }));
}

// Ville's inequality, counted exactly over every way to deal the same values to the two builds.
TEST(Property, NoValuesGiveEvidenceMoreOftenThanItsInverse) {
  EXPECT_TRUE(rc::check([] {
    std::vector<double> values(2 + any_below(7));
    for (double& value : values) value = static_cast<double>(any_below(6));  // with ties
    std::vector<int> sides(values.size());
    std::fill_n(sides.rbegin(), 1 + any_below(values.size() - 1), 1);
    std::vector<double> wealth;
    do {
      std::array<std::vector<double>, 2> dealt;
      for (std::size_t i = 0; i < values.size(); ++i) dealt[sides[i]].push_back(values[i]);
      RankTest test;
      test.add(dealt[0], dealt[1]);
      const double evidence = test.evidence(Direction::worse);
      wealth.push_back(evidence > 0 ? std::exp(evidence) : 0);
    } while (std::next_permutation(sides.begin(), sides.end()));
    RC_ASSERT(std::accumulate(wealth.begin(), wealth.end(), 0.0) <=
              static_cast<double>(wealth.size()) + 1e-9);
  }));
}

}  // namespace
}  // namespace culprit::bisect::simulation

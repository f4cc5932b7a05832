// A history with a planted truth.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "bisect/conclusion.hpp"
#include "simulation/trace.hpp"

namespace culprit::bisect::simulation {

struct FakeCase {
  Case measured;
  Trace noise = {1};
  double value = 1;    // at the good end
  NodeId appears = 0;  // revisions that do not inherit from this one lack the case
};

// A commit multiplies a case's value by `factor`, and then adds `extra`.
struct Planted {
  NodeId node = 0;
  double factor = 1;
  CaseId id = 0;
  double extra = 0;
};

struct FakeHistory {
  Graph graph;
  std::vector<FakeCase> cases;
  std::vector<Planted> steps;

  std::set<NodeId> broken;    // do not build
  std::set<NodeId> crashing;  // in every run
  std::set<NodeId> timing_out;
  std::map<NodeId, NodeId> stale;  // a node's copy 0 performs like that other node
  double crash_rate = 0;
  double first_run_factor = 1;
  double offset_deviation = 0;         // of each build from its source
  double tuned_factor = 1;             // every other build, by luck, is this much slower
  std::map<NodeId, double> slow_runs;  // from this node on, this share of the runs is 30% slower
  std::optional<NodeId> tail_from;     // from this node on, every fifth sample is five times as slow
  std::optional<NodeId> fails_from;    // from this node on, the tool reports the last case as failed
  double drift_at = 0;                 // from this second on, the machine is `drift` times as slow
  double drift = 1;
  double build_seconds = 30;
  double run_seconds = 1;

  // A straight line of `commits` after the good end, with one case.
  explicit FakeHistory(std::size_t commits, Trace noise = {1}, double threshold = 0.02);

  FakeHistory& step_at(NodeId node, double factor, CaseId id = 0);

  // Each case's true value at `node`.
  [[nodiscard]] std::vector<double> values_at(NodeId node) const;
  [[nodiscard]] std::size_t workloads() const;
};

// A main line that merges side branches of up to 12 commits, each begun at one of its last three.
[[nodiscard]] Graph graph_with_merges(std::size_t commits, std::mt19937_64& random);

enum class Grade {
  right,  // every step is named, as tightly as broken builds allow
  unsure,
  missed,  // "no change" over a step
  blamed,  // a finding without a culprit among its suspects, or in the wrong direction
};

[[nodiscard]] Grade grade(const FakeHistory& history, const Conclusion& conclusion);

}  // namespace culprit::bisect::simulation

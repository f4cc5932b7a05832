#include "simulation/scenarios.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace culprit::bisect::simulation {
namespace {

using Random = std::mt19937_64;

constexpr std::size_t kCommits = 256;
constexpr std::array kRecordedCases{"attention", "copy", "small_copies", "launch_chain", "batched_dot"};

NodeId any_commit(Random& random) { return 1 + random() % kCommits; }

std::vector<NodeId> distinct_commits(std::size_t count, Random& random) {
  std::vector<NodeId> commits;
  while (commits.size() < count) {
    const NodeId commit = any_commit(random);
    if (std::count(commits.begin(), commits.end(), commit) == 0) commits.push_back(commit);
  }
  return commits;
}

const Trace& quiet(const char* name) { return recorded("quiet", name); }
const Trace& beside_neighbour(const char* name) { return recorded("neighbour", name); }

FakeHistory one_step(Trace noise, double factor, Random& random, double threshold = 0.02) {
  return FakeHistory(kCommits, std::move(noise), threshold).step_at(any_commit(random), factor);
}

FakeHistory drift(Random& random) {
  FakeHistory history = one_step(quiet("attention"), 1.07, random);
  history.drift_at = std::uniform_real_distribution(3.0, 9.0)(random) * history.build_seconds;
  history.drift = random() % 2 == 0 ? 0.93 : 1.08;
  return history;
}

FakeHistory broken(Random& random) {
  FakeHistory history = one_step(quiet("small_copies"), 1.25, random);
  const NodeId step = history.steps.front().node;
  std::vector<NodeId> starts = distinct_commits(8, random);
  starts.push_back(step - std::min<NodeId>(step - 1, random() % 7));
  for (const NodeId start : starts) {
    const NodeId end = std::min(start + 1 + random() % 6, kCommits);
    for (NodeId node = start; node < end; ++node) history.broken.insert(node);
  }
  return history;
}

FakeHistory merges(Random& random) {
  FakeHistory history(kCommits, quiet("small_copies"));
  history.graph = graph_with_merges(kCommits, random);
  NodeId step = any_commit(random);
  while (history.graph.nodes[step].parents.size() > 1) step = any_commit(random);
  return history.step_at(step, 1.25);
}

FakeHistory two(Random& random) {
  const auto commits = distinct_commits(2, random);
  return FakeHistory(kCommits, quiet("small_copies")).step_at(commits[0], 1.2).step_at(commits[1], 1.15);
}

FakeHistory half_fixed(Random& random) {
  auto commits = distinct_commits(2, random);
  std::sort(commits.begin(), commits.end());
  return FakeHistory(kCommits, quiet("small_copies")).step_at(commits[0], 2.3).step_at(commits[1], 0.5);
}

FakeHistory suite(Random& random) {
  FakeHistory history(kCommits);
  history.cases.clear();
  for (std::size_t id = 0; id < 40; ++id) {
    history.cases.push_back({.measured = {.threshold = 0.05}, .noise = quiet(kRecordedCases[id % 4])});
  }
  const auto commits = distinct_commits(3, random);
  history.steps = {{commits[0], 1.08, 0}, {commits[0], 1.12, 4}, {commits[0], 1.09, 8},
                   {commits[1], 2.4, 1},  {commits[2], 1.3, 2},  {commits[2], 1.5, 3}};
  return history;
}

FakeHistory with_offsets(FakeHistory history) {
  history.offset_deviation = 0.005;
  return history;
}

FakeHistory tuned(FakeHistory history, double build_seconds) {
  history.tuned_factor = 1.05;
  history.build_seconds = build_seconds;
  return history;
}

FakeHistory with_slow_runs(Random& random) {
  FakeHistory history(kCommits, quiet("attention"));
  history.slow_runs = {{0, 0.1}, {any_commit(random), 0.4}};
  return history;
}

}  // namespace

FakeHistory Scenario::make(std::uint64_t seed) const {
  Random random(seed);
  return plant(random);
}

std::span<const Scenario> scenarios() {
  static const std::vector<Scenario> all{
      {"steady", [](Random& r) { return one_step(quiet("attention"), 1.07, r); }},
      {"subtle", [](Random& r) { return one_step(quiet("copy"), 1.01, r, 0.005); }},
      {"noisy", [](Random& r) { return one_step(quiet("launch_chain"), 1.1, r, 0.05); }},
      {"neighbour", [](Random& r) { return one_step(beside_neighbour("launch_chain"), 1.2, r, 0.05); }},
      {"huge", [](Random& r) { return one_step(beside_neighbour("batched_dot"), 1000, r); }},
      {"none", [](Random&) { return FakeHistory(kCommits, beside_neighbour("launch_chain"), 0.05); }},
      {"drift", drift},
      {"broken", broken},
      {"merges", merges},
      {"two", two},
      {"half-fixed", half_fixed},
      {"suite", suite},
      {"two-modes", [](Random& r) { return one_step(two_modes(0.02, r()), 1.1, r); }},
      {"heavy-tails", [](Random& r) { return one_step(heavy_tails(0.02, r()), 1.1, r); }},
      {"wandering", [](Random& r) { return one_step(drifting(0.02, r()), 1.1, r); }},
      {"offsets", [](Random& r) { return with_offsets(one_step(quiet("attention"), 1.03, r)); }},
      {"offsets-only",
       [](Random&) { return with_offsets(FakeHistory(kCommits, quiet("attention"), 0.005)); }},
      {"tuned-cheap", [](Random&) { return tuned(FakeHistory(kCommits, quiet("attention")), 5); }},
      {"tuned-dear", [](Random&) { return tuned(FakeHistory(kCommits, quiet("attention")), 30); }},
      {"tuned-step", [](Random& r) { return tuned(one_step(quiet("attention"), 1.3, r), 30); }},
      {"slow-runs", with_slow_runs},
  };
  return all;
}

FakeHistory with_misleading_hints(FakeHistory history, std::uint64_t seed) {
  Random random(~seed);
  const auto hinted = distinct_commits(1 + random() % 4, random);
  for (const NodeId node : hinted)
    history.graph.nodes[node].prior = 8.0 * kCommits / static_cast<double>(hinted.size());
  return history;
}

FakeHistory assorted_history(std::uint64_t seed, bool with_step) {
  Random random(seed);
  constexpr std::array kMadeUp{two_modes, heavy_tails, drifting};
  const bool made_up = random() % 2 == 0;
  const char* machine = random() % 2 == 0 ? "quiet" : "neighbour";
  FakeHistory history(kCommits, made_up
                                    ? kMadeUp[random() % kMadeUp.size()](0.02, seed)
                                    : recorded(machine, kRecordedCases[random() % kRecordedCases.size()]));
  if (random() % 4 == 0) history.graph = graph_with_merges(kCommits, random);
  if (random() % 4 == 0) history = with_offsets(history);
  if (!with_step) return history;
  const double size = 0.05 * std::pow(20, std::uniform_real_distribution()(random));  // from 5% to 100%
  return history.step_at(any_commit(random), random() % 4 == 0 ? 1 / (1 + size) : 1 + size);
}

}  // namespace culprit::bisect::simulation

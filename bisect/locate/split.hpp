// Which revisions to build next, to learn the most about where among some suspects a step lies.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bisect/graph.hpp"

namespace culprit::bisect {

enum class Availability : char {
  unbuilt,
  cached,   // costs nothing to build
  working,  // built already
  broken,   // does not build, or does not run
  skipped,
};

struct Split {
  std::vector<NodeId> nodes;    // empty if no build can tell the suspects apart
  double information = 0;       // in nats, once they have been run
  double seconds = 0;           // to build and run them
  bool is_a_favourite = false;  // they are one suspect that is likelier than all the rest, and its parents
};

struct SplitCosts {
  double build_seconds = 0;
  double run_seconds = 0;  // for all the runs that judge one build
  std::size_t parallel_builds = 1;
};

// `suspects` is ascending, and `availability` has an entry for each node. Takes time linear in the graph.
[[nodiscard]] Split choose_split(const Graph& graph, std::span<const NodeId> suspects,
                                 std::span<const Availability> availability, const SplitCosts& costs);

}  // namespace culprit::bisect

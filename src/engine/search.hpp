#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bisect/graph.hpp"
#include "engine/stage.hpp"

namespace culprit::engine {

// The points that a search chooses among.
struct Range {
  bisect::Graph graph;
  std::vector<Revision> revisions;  // by node: what to build for it
  std::vector<long> positions;      // by node: its place among the points from 1, or 0 outside them
  long points = 0;                  // after the good end, also those that build.paths rules out
  bool ends_alike = false;          // build.paths is the same at both ends, so there is no graph

  // A straight line from the good end to the bad one.
  [[nodiscard]] static Range chain(std::vector<Revision> revisions);

  // A node, as results and progress show it.
  [[nodiscard]] Point point(bisect::NodeId node, std::optional<double> ratio) const;
};

using Nodes = std::vector<bisect::NodeId>;

struct Searched {
  BisectResult result;          // without what belongs to the whole job: its number, cost and two ends
  std::vector<Nodes> suspects;  // of each finding
  bool broken = false;          // an end is
  bool finished = true;         // false if the budget ended it
};

// One stage of a job: searches a range, and says how it goes. Its findings have no place yet.
[[nodiscard]] Searched search(Workspace& workspace, Job& job, const StagePlan& plan, const Range& range);

}  // namespace culprit::engine

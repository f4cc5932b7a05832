// The graph, cut by the revisions that have been built into parts that no run can tell apart.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bisect/graph.hpp"

namespace culprit::bisect {

// For each node, whether it is one of `tips` or an ancestor of one.
[[nodiscard]] std::vector<bool> ancestry(const Graph& graph, std::span<const NodeId> tips);

// Nodes that have the same built commits among their descendants: a step at any of them looks the same.
struct Region {
  std::vector<bool> reaches;  // for each built commit, whether it inherits a step made here
  double prior = 0;           // the share of the range's prior
  std::size_t size = 0;
  NodeId last = 0;
  bool good_side = false;  // at or below the good end
};

// The regions that some built commits make. Those in which a step would reach all of them are left out.
struct Layout {
  std::vector<NodeId> built;  // ascending
  std::vector<Region> regions;
  std::vector<std::optional<std::size_t>> region_of_cell;

  [[nodiscard]] std::optional<std::size_t> index_of(NodeId node) const;
};

// Keeps the finest cut, whose parts are called cells, so that a Layout costs nothing per commit.
class Partition {
 public:
  explicit Partition(const Graph& graph);

  // Does nothing for a node that has been added already.
  void add_built(const Graph& graph, NodeId node);

  [[nodiscard]] const std::vector<NodeId>& built() const { return built_; }

  // `usable` is some of the built commits.
  [[nodiscard]] Layout layout(std::vector<NodeId> usable) const;

  [[nodiscard]] std::optional<std::size_t> region_of(const Layout& layout, NodeId node) const;
  [[nodiscard]] std::vector<NodeId> nodes_of(const Layout& layout, std::size_t region) const;

 private:
  std::vector<double> priors_;
  std::vector<NodeId> built_;
  std::vector<std::size_t> cell_of_;
  std::vector<Region> cells_;
};

}  // namespace culprit::bisect

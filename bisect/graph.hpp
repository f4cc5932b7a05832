// The revisions that a search chooses among.
#pragma once

#include <cstddef>
#include <vector>

namespace culprit::bisect {

// A revision's place in Graph::nodes.
using NodeId = std::size_t;

struct Node {
  std::vector<NodeId> parents;  // each one lower than this node's own number; the first parent first
  bool skipped = false;         // never built, and still a suspect
  double prior = 1;             // how likely it is to blame, relative to the others; above 0
};

// Revisions in topological order, parents first, with the bad end last.
//
// Nodes above `good` are the range: the ancestors of the bad end that are not ancestors of the good
// end. Each has a parent. Nodes below `good` are the boundary: the other commits outside the range that
// are parents of a node in it, such as the merge base or the start of an old side branch. They may be
// built, need not perform like the good end, and are never blamed. They count as ancestors of the good
// end whether or not it lists them; listing which of them descend from which is optional.
struct Graph {
  std::vector<Node> nodes;
  NodeId good = 0;

  [[nodiscard]] NodeId bad() const { return nodes.size() - 1; }

  // A straight line of `length` nodes from the good end to the bad one.
  [[nodiscard]] static Graph chain(std::size_t length);
};

}  // namespace culprit::bisect

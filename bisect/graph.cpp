#include "bisect/graph.hpp"

namespace culprit::bisect {

Graph Graph::chain(std::size_t length) {
  Graph graph{.nodes = std::vector<Node>(length)};
  for (NodeId node = 1; node < length; ++node) graph.nodes[node].parents = {node - 1};
  return graph;
}

}  // namespace culprit::bisect

#include "bisect/locate/site.hpp"

#include <algorithm>
#include <set>

#include "bisect/locate/partition.hpp"

namespace culprit::bisect {
namespace {

std::optional<NodeId> first_usable_heir(const Graph& graph, NodeId from,
                                        const std::function<bool(NodeId)>& unusable) {
  std::vector<bool> heir(graph.nodes.size());
  for (NodeId node = from; node <= graph.bad(); ++node) {
    const auto& parents = graph.nodes[node].parents;
    heir[node] =
        node == from || std::any_of(parents.begin(), parents.end(), [&](NodeId p) { return heir[p]; });
    if (heir[node] && !unusable(node)) return node;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Site> site_around(const Graph& graph, std::span<const NodeId> core,
                                const std::function<bool(NodeId)>& unusable) {
  const auto top = first_usable_heir(graph, core.back(), unusable);
  if (!top) return std::nullopt;

  std::set<NodeId> suspects{*top};
  std::set<NodeId> floors;
  for (std::vector<NodeId> open{*top}; !open.empty();) {
    const NodeId node = open.back();
    open.pop_back();
    for (const NodeId parent : graph.nodes[node].parents) {
      if (parent <= graph.good) {
        floors.insert(unusable(parent) ? graph.good : parent);
      } else if (!unusable(parent) && !std::binary_search(core.begin(), core.end(), parent)) {
        floors.insert(parent);
      } else if (suspects.insert(parent).second) {
        open.push_back(parent);
      }
    }
  }

  // A floor speaks for all of its ancestors, be they suspects or other floors.
  std::vector<NodeId> beneath;
  for (const NodeId floor : floors) {
    beneath.insert(beneath.end(), graph.nodes[floor].parents.begin(), graph.nodes[floor].parents.end());
  }
  const std::vector<bool> cleared = ancestry(graph, beneath);
  std::erase_if(suspects, [&](NodeId node) { return cleared[node]; });
  std::erase_if(floors, [&](NodeId node) { return cleared[node]; });
  return Site{*top, {floors.begin(), floors.end()}, {suspects.begin(), suspects.end()}};
}

}  // namespace culprit::bisect

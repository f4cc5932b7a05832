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
  std::set<NodeId> parents;
  for (std::vector<NodeId> open{*top}; !open.empty();) {
    const NodeId node = open.back();
    open.pop_back();
    for (const NodeId parent : graph.nodes[node].parents) {
      if (parent <= graph.good) {
        parents.insert(unusable(parent) ? graph.good : parent);
      } else if (!unusable(parent) && !std::binary_search(core.begin(), core.end(), parent)) {
        parents.insert(parent);
      } else if (suspects.insert(parent).second) {
        open.push_back(parent);
      }
    }
  }

  // A parent speaks for all of its ancestors, be they suspects or other parents.
  std::vector<NodeId> beneath;
  for (const NodeId below : parents) {
    beneath.insert(beneath.end(), graph.nodes[below].parents.begin(), graph.nodes[below].parents.end());
  }
  const std::vector<bool> cleared = ancestry(graph, beneath);
  std::erase_if(suspects, [&](NodeId node) { return cleared[node]; });
  std::erase_if(parents, [&](NodeId node) { return cleared[node]; });
  return Site{*top, {parents.begin(), parents.end()}, {suspects.begin(), suspects.end()}};
}

}  // namespace culprit::bisect

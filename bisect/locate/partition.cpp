#include "bisect/locate/partition.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace culprit::bisect {
namespace {

// A wrong hint must cost little, so this much of the prior is spread evenly whatever the nodes say. A
// judgement: it limits the cost to about three builds, which is log2(10).
constexpr double kEvenShare = 0.1;
// How likely a step between the boundary and the good end is, relative to one in the range. A judgement.
constexpr double kGoodSidePrior = 0.1;

std::vector<double> priors_of(const Graph& graph) {
  double total = 0;
  for (NodeId node = graph.good + 1; node <= graph.bad(); ++node) total += graph.nodes[node].prior;
  const auto range = static_cast<double>(graph.bad() - graph.good);
  std::vector<double> priors(graph.nodes.size(), kGoodSidePrior / static_cast<double>(graph.good + 1));
  priors[graph.good] = kGoodSidePrior;
  for (NodeId node = graph.good + 1; node <= graph.bad(); ++node) {
    priors[node] = (1 - kEvenShare) * graph.nodes[node].prior / total + kEvenShare / range;
  }
  return priors;
}

}  // namespace

std::vector<bool> ancestry(const Graph& graph, std::span<const NodeId> tips) {
  std::vector<bool> inherited(graph.nodes.size());
  for (const NodeId tip : tips) inherited[tip] = true;
  for (NodeId node = graph.nodes.size(); node-- > 0;) {
    if (!inherited[node]) continue;
    for (const NodeId parent : graph.nodes[node].parents) inherited[parent] = true;
    if (node == graph.good) std::fill_n(inherited.begin(), node, true);
  }
  return inherited;
}

std::optional<std::size_t> Layout::index_of(NodeId node) const {
  const auto found = std::lower_bound(built.begin(), built.end(), node);
  if (found == built.end() || *found != node) return std::nullopt;
  return found - built.begin();
}

Partition::Partition(const Graph& graph)
    : priors_(priors_of(graph)), cell_of_(graph.nodes.size()), cells_(1) {
  add_built(graph, graph.good);
  add_built(graph, graph.bad());
}

void Partition::add_built(const Graph& graph, NodeId node) {
  if (std::find(built_.begin(), built_.end(), node) != built_.end()) return;
  built_.push_back(node);
  const std::vector<bool> inherited = ancestry(graph, std::array{node});
  std::vector<Region> cells;
  std::vector<std::optional<std::size_t>> halves(2 * cells_.size());
  for (NodeId member = 0; member < cell_of_.size(); ++member) {
    auto& half = halves[2 * cell_of_[member] + (inherited[member] ? 1 : 0)];
    if (!half) {
      half = cells.size();
      cells.push_back({.reaches = cells_[cell_of_[member]].reaches, .good_side = member <= graph.good});
      cells.back().reaches.push_back(inherited[member]);
    }
    Region& cell = cells[*half];
    cell.prior += priors_[member];
    cell.last = member;
    ++cell.size;
    cell_of_[member] = *half;
  }
  cells_ = std::move(cells);
}

Layout Partition::layout(std::vector<NodeId> usable) const {
  std::sort(usable.begin(), usable.end());
  std::vector<std::size_t> columns;
  columns.reserve(usable.size());
  for (const NodeId node : usable) {
    columns.push_back(std::find(built_.begin(), built_.end(), node) - built_.begin());
  }
  Layout layout{.built = std::move(usable)};
  std::map<std::vector<bool>, std::size_t> known;
  for (const Region& cell : cells_) {
    std::vector<bool> reaches(columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index)
      reaches[index] = cell.reaches[columns[index]];
    if (std::find(reaches.begin(), reaches.end(), false) == reaches.end()) {
      layout.region_of_cell.emplace_back();
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(reaches, layout.regions.size());
    if (is_new) layout.regions.push_back({.reaches = std::move(reaches), .good_side = cell.good_side});
    Region& region = layout.regions[entry->second];
    region.prior += cell.prior;
    region.size += cell.size;
    region.last = std::max(region.last, cell.last);
    layout.region_of_cell.emplace_back(entry->second);
  }
  return layout;
}

std::optional<std::size_t> Partition::region_of(const Layout& layout, NodeId node) const {
  return layout.region_of_cell[cell_of_[node]];
}

std::vector<NodeId> Partition::nodes_of(const Layout& layout, std::size_t region) const {
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node <= layout.regions[region].last; ++node) {
    if (region_of(layout, node) == region) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace culprit::bisect

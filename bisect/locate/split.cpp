#include "bisect/locate/split.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <set>

#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {
namespace {

struct Candidate {
  NodeId node = 0;
  double share = 0;  // of the suspects' prior that it inherits
  double works = 1;  // the chance that it builds and runs
};

// The constants here are judgements. They choose what is built, and never who is blamed.

// Counting every node's ancestors exactly is quadratic in a graph with merges. So the suspects share a
// fixed number of tickets by their priors, and each node inherits its parents' tickets.
constexpr std::size_t kTickets = 1024;
using Tickets = std::bitset<kTickets>;

std::vector<double> inherited_shares(const Graph& graph, std::span<const NodeId> suspects) {
  constexpr double kEvenShare = 0.1;  // so that the unlikeliest of a few suspects still has a ticket
  double total = 0;
  for (const NodeId node : suspects) total += graph.nodes[node].prior;
  const NodeId first = suspects.front();
  std::vector<Tickets> tickets(suspects.back() + 1 - first);
  double dealt = 0;
  std::size_t ticket = 0;
  for (const NodeId node : suspects) {
    dealt += (1 - kEvenShare) * graph.nodes[node].prior / total +
             kEvenShare / static_cast<double>(suspects.size());
    for (; static_cast<double>(ticket) + 0.5 < dealt * kTickets; ++ticket) tickets[node - first].set(ticket);
  }
  std::vector<double> shares;
  shares.reserve(tickets.size());
  for (NodeId node = first; node <= suspects.back(); ++node) {
    for (const NodeId parent : graph.nodes[node].parents) {
      if (parent >= first) tickets[node - first] |= tickets[parent - first];
    }
    shares.push_back(static_cast<double>(tickets[node - first].count()) / kTickets);
  }
  return shares;
}

// Broken commits come in stretches, so one between two broken ones is very likely broken too.
constexpr double kWorksInsideStretch = 0.1;

double chance_to_work(NodeId node, std::span<const NodeId> tried,
                      std::span<const Availability> availability) {
  const auto above = std::upper_bound(tried.begin(), tried.end(), node);
  if (above == tried.begin() || above == tried.end()) return 1;
  const NodeId below = *std::prev(above);
  const bool broken_below = availability[below] == Availability::broken;
  const bool broken_above = availability[*above] == Availability::broken;
  if (!broken_below && !broken_above) return 1;
  if (broken_below && broken_above) return kWorksInsideStretch;
  // A stretch's length is taken to be as likely to be 1 to 2 as 10 to 20.
  const auto distance = static_cast<double>(broken_below ? node - below : *above - node);
  return std::max(2 * kWorksInsideStretch,
                  std::log(distance + 1) / std::log(static_cast<double>(*above - below + 1)));
}

std::vector<Candidate> candidates_among(const Graph& graph, std::span<const NodeId> suspects,
                                        std::span<const Availability> availability) {
  // Past this many failures, the inside of a stretch is left unbuilt, and stays suspect.
  constexpr std::ptrdiff_t kPatience = 32;
  const auto is_broken = [&](NodeId node) { return availability[node] == Availability::broken; };
  const bool patient = std::count_if(suspects.begin(), suspects.end(), is_broken) < kPatience;
  std::vector<NodeId> tried;
  for (NodeId node = 0; node < availability.size(); ++node) {
    if (is_broken(node) || availability[node] == Availability::working) tried.push_back(node);
  }
  const std::vector<double> shares = inherited_shares(graph, suspects);
  std::vector<Candidate> candidates;
  for (const NodeId node : suspects) {
    const double share = shares[node - suspects.front()];
    const bool cached = availability[node] == Availability::cached;
    if (share == 0 || share == 1 || !(cached || availability[node] == Availability::unbuilt)) continue;
    const double works = cached ? 1 : chance_to_work(node, tried, availability);
    if (patient || works > kWorksInsideStretch) candidates.push_back({node, share, works});
  }
  return candidates;
}

Split best_single(std::span<const Candidate> candidates, std::span<const Availability> availability,
                  const SplitCosts& costs) {
  Split best{.seconds = 1};
  for (const Candidate& candidate : candidates) {
    const double information = entropy(candidate.share) * candidate.works;
    const bool cached = availability[candidate.node] == Availability::cached;
    // However quick builds are, one that is cached wins a near tie.
    const double seconds =
        costs.run_seconds + (cached ? 0 : std::max(costs.build_seconds, costs.run_seconds));
    // Of several that split alike, the one next to the likelier part may yet be a culprit's parent.
    const double gain = information / seconds - best.information / best.seconds;
    if (gain > 0 || (gain == 0 && candidate.share < 0.5 && information > 0))
      best = {{candidate.node}, information, seconds};
  }
  return best;
}

// The candidates nearest to cutting the suspects into count + 1 equal parts.
std::vector<NodeId> evenly_spaced(std::span<const Candidate> candidates, std::size_t count) {
  std::set<NodeId> nodes;
  for (std::size_t cut = 1; cut <= count; ++cut) {
    const double part = 1 / static_cast<double>(count + 1);
    const auto miss = [&](const Candidate& candidate) {
      return std::abs(candidate.share - static_cast<double>(cut) * part) + (1 - candidate.works) * part;
    };
    const Candidate* nearest = &candidates.front();
    for (const Candidate& other : candidates) {
      const bool is_below = other.share < static_cast<double>(cut) * part;
      if (miss(other) < miss(*nearest) || (miss(other) == miss(*nearest) && is_below)) nearest = &other;
    }
    nodes.insert(nearest->node);
  }
  return {nodes.begin(), nodes.end()};
}

// Where one suspect holds most of the prior, only it and its parents are worth building.
std::vector<NodeId> favourite_and_parents(const Graph& graph, std::span<const NodeId> suspects,
                                          std::span<const Availability> availability) {
  constexpr double kFavouredShare = 0.6;
  const auto prior_of = [&](NodeId node) { return graph.nodes[node].prior; };
  double total = 0;
  for (const NodeId node : suspects) total += prior_of(node);
  const NodeId favourite = std::ranges::max(suspects, {}, prior_of);
  if (prior_of(favourite) < kFavouredShare * total) return {};
  std::vector<NodeId> nodes{favourite};
  for (const NodeId parent : graph.nodes[favourite].parents) {
    if (std::ranges::binary_search(suspects, parent)) nodes.push_back(parent);
  }
  const auto is_unusable = [&](NodeId node) {
    return availability[node] == Availability::broken || availability[node] == Availability::skipped;
  };
  if (std::ranges::any_of(nodes, is_unusable)) return {};
  std::erase_if(nodes, [&](NodeId node) { return availability[node] == Availability::working; });
  return nodes;
}

}  // namespace

Split choose_split(const Graph& graph, std::span<const NodeId> suspects,
                   std::span<const Availability> availability, const SplitCosts& costs) {
  const std::vector<Candidate> candidates = candidates_among(graph, suspects, availability);
  Split single = best_single(candidates, availability, costs);
  if (single.nodes.empty() || availability[single.nodes.front()] == Availability::cached) return single;
  if (auto nodes = favourite_and_parents(graph, suspects, availability); !nodes.empty()) {
    nodes.resize(std::min(nodes.size(), costs.parallel_builds));
    return {std::move(nodes), std::log(2.0), single.seconds, true};
  }
  if (costs.parallel_builds == 1) return single;
  Split several{.nodes = evenly_spaced(candidates, costs.parallel_builds)};
  const auto parts = static_cast<double>(several.nodes.size() + 1);
  several.information = std::log(parts);
  several.seconds = costs.build_seconds + costs.run_seconds * std::log2(parts);
  return several;
}

}  // namespace culprit::bisect

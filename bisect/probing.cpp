#include "bisect/probing.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace culprit::bisect {
namespace {

// The constants here are judgements. They choose what is probed, and never who is blamed.

// A probe that takes more of a build's time than this says less than the build would, for no gain.
constexpr double kDearestProbe = 2.0 / 3;
// How often the slowdown lies where the slow code changes, and not in a launch, a caller or a flag.
constexpr double kTrustInProbes = 0.8;
// One commit with this share of the probability is built next, whatever more probes say of the others.
constexpr double kShareOfAFavourite = 2.0 / 3;

}  // namespace

bool probes_are_cheap(double probe_seconds, double build_seconds) {
  return probe_seconds < kDearestProbe * build_seconds;
}

Probing::Probing(const Graph& graph, std::vector<std::string> inputs, std::vector<double> weights,
                 Gravity gravity)
    : graph_(graph), inputs_(std::move(inputs)), weights_(std::move(weights)), gravity_(std::move(gravity)) {
  std::vector<bool> placed(graph.nodes.size());
  const auto add_line = [&](NodeId node, NodeId merge) {
    Line line;
    for (; node > graph.good && !placed[node]; node = graph.nodes[node].parents.front()) {
      line.push_back(node);
      placed[node] = true;
    }
    line.push_back(node);
    std::ranges::reverse(line);
    lines_.push_back(std::move(line));
    merges_.push_back(merge);
  };
  add_line(graph.bad(), graph.bad());
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    for (std::size_t place = 1; place < lines_[line].size(); ++place) {
      const NodeId merge = lines_[line][place];
      for (const NodeId parent : graph.nodes[merge].parents) {
        if (parent > graph.good && !placed[parent]) add_line(parent, merge);
      }
    }
  }
}

void Probing::record(NodeId node, const std::optional<std::string>& fingerprint) {
  probed_[inputs_.at(node)] = fingerprint;
}

const std::string* Probing::fingerprint_of(NodeId node) const {
  const auto found = probed_.find(inputs_[node]);
  return found != probed_.end() && found->second ? &*found->second : nullptr;
}

double Probing::weight_of(std::span<const NodeId> nodes) const {
  double weight = 0;
  for (const NodeId node : nodes) weight += weights_[node];
  return weight;
}

void Probing::add_stretches(const Line& line, std::vector<Stretch>& stretches) const {
  NodeId start = line.front();
  std::vector<NodeId> nodes;
  for (std::size_t place = 1; place < line.size(); ++place) {
    const NodeId node = line[place];
    if (inputs_[node] != inputs_[line[place - 1]]) nodes.push_back(node);
    const std::string *before = fingerprint_of(start), *after = fingerprint_of(node);
    if (after == nullptr && node != line.back()) continue;
    const bool are_known = before != nullptr && after != nullptr;
    if (!nodes.empty() && !(are_known && *before == *after)) {
      Stretch& stretch = stretches.emplace_back(Stretch{nodes, gravity_(before, after)});
      for (const NodeId end : {start, node}) {
        if (is_unprobed(end)) stretch.unprobed_ends.push_back(end);
      }
    }
    nodes.clear();
    start = node;
  }
}

// A side branch is looked into only once its merge is known to change the code.
std::vector<Probing::Stretch> Probing::open_stretches() const {
  std::vector<Stretch> stretches;
  add_stretches(lines_.front(), stretches);
  for (std::size_t line = 1; line < lines_.size(); ++line) {
    const auto is_its_merge = [&](const Stretch& stretch) {
      return stretch.nodes == std::vector{merges_[line]};
    };
    if (std::ranges::any_of(stretches, is_its_merge)) add_stretches(lines_[line], stretches);
  }
  return stretches;
}

std::vector<double> Probing::chances() const {
  std::vector<double> chances(graph_.nodes.size()), gravities(chances.size());
  for (const Stretch& stretch : open_stretches()) {
    const double whole = weight_of(stretch.nodes);
    for (const NodeId node : stretch.nodes) {
      chances[node] = weights_[node] / whole;
      gravities[node] = stretch.gravity;
    }
  }
  // A merge hands its chance on to the branch that it brings in.
  for (std::size_t line = 1; line < lines_.size(); ++line) {
    const Line& branch = lines_[line];
    const NodeId merge = merges_[line];
    std::vector<NodeId> changing;
    for (std::size_t place = 1; place < branch.size(); ++place) {
      if (inputs_[branch[place]] != inputs_[branch[place - 1]]) changing.push_back(branch[place]);
    }
    const bool is_looked_into = std::ranges::any_of(changing, [&](NodeId node) { return chances[node] > 0; });
    if (changing.empty() || (!is_looked_into && chances[merge] == 1 && !is_unprobed(branch.back()))) continue;
    const double share = std::exchange(chances[merge], 0) / weight_of(changing);
    if (is_looked_into) continue;
    for (const NodeId node : changing) {
      chances[node] = share * weights_[node];
      gravities[node] = gravities[merge];
    }
  }
  std::ranges::transform(chances, gravities, chances.begin(), std::multiplies{});
  return chances;
}

// Up to `count` unprobed nodes, which cut the stretch into parts of about equal weight.
std::vector<NodeId> Probing::spread_over(const Stretch& stretch, std::size_t count) const {
  const auto& nodes = stretch.nodes;
  auto open = static_cast<std::size_t>(
      std::count_if(nodes.begin(), nodes.end() - 1, [&](NodeId node) { return is_unprobed(node); }));
  std::vector<NodeId> chosen;
  double left = weight_of(nodes), part = 0;
  for (std::size_t place = 0; place + 1 < nodes.size() && chosen.size() < count; ++place) {
    part += weights_[nodes[place]];
    if (!is_unprobed(nodes[place])) continue;
    const std::size_t cuts = count - chosen.size();
    const bool is_full = part + weights_[nodes[place + 1]] / 2 >= left / static_cast<double>(cuts + 1);
    if (open-- > cuts && !is_full) continue;
    chosen.push_back(nodes[place]);
    left -= std::exchange(part, 0);
  }
  return chosen;
}

// A probe that fails, or shows yet another version, clears nothing. Laplace's rule says how often that is,
// after the two ends.
double Probing::share_of_useful_probes() const {
  std::set<std::string> versions;
  double useless = 0;
  for (const auto& [inputs, fingerprint] : probed_)
    useless += !fingerprint || versions.insert(*fingerprint).second;
  const auto made = static_cast<double>(probed_.size());
  return (made - useless + 1) / std::max(made, 2.0);
}

std::vector<NodeId> Probing::next(std::span<const NodeId> suspects, const ProbeCosts& costs) const {
  struct Choice {
    Stretch stretch;
    std::size_t most_probes = 0;
    std::size_t probes = 0;
  };
  std::vector<Choice> choices;
  double gravity = 0, suspected = 0;
  std::set<NodeId> chosen;
  for (Stretch& stretch : open_stretches()) {
    std::erase_if(stretch.nodes, [&](NodeId node) {
      return !std::ranges::binary_search(suspects, node) && graph_.nodes[node].parents.size() == 1;
    });
    if (stretch.nodes.empty()) continue;
    chosen.insert(stretch.unprobed_ends.begin(), stretch.unprobed_ends.end());
    gravity += stretch.gravity;
    suspected += static_cast<double>(stretch.nodes.size());
    choices.push_back({stretch, spread_over(stretch, costs.parallel_probes).size()});
  }
  if (!chosen.empty() || choices.empty()) return {chosen.begin(), chosen.end()};
  const auto is_favourite = [&](const Choice& choice) {
    const auto& nodes = choice.stretch.nodes;
    return nodes.size() == 1 && graph_.nodes[nodes[0]].parents.size() == 1 &&
           choice.stretch.gravity > kShareOfAFavourite * gravity;
  };
  if (std::ranges::any_of(choices, is_favourite)) return {};

  // Each further probe goes where it clears the most probability, if it matches a neighbour.
  const auto gain = [&](const Choice& choice) {
    const auto parts = static_cast<double>(choice.probes + 1);
    return choice.probes < choice.most_probes ? choice.stretch.gravity / gravity / parts / (parts + 1) : 0;
  };
  double cleared = 0;
  for (std::size_t probe = 0; probe < costs.parallel_probes; ++probe) {
    Choice& best = *std::ranges::max_element(choices, {}, gain);
    cleared += gain(best);
    best.probes += gain(best) > 0 ? 1 : 0;
  }
  const double information = -kTrustInProbes * std::log1p(-share_of_useful_probes() * cleared);
  const double of_a_build = std::log(std::min(static_cast<double>(costs.parallel_builds) + 1, suspected));
  if (information / costs.probe_seconds <= of_a_build / costs.build_seconds) return {};
  for (const Choice& choice : choices) {
    for (const NodeId node : spread_over(choice.stretch, choice.probes)) chosen.insert(node);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace culprit::bisect

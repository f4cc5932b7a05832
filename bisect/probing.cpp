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

// `count` of the nodes, evenly spaced.
std::vector<NodeId> spread_over(const std::vector<NodeId>& nodes, std::size_t count) {
  if (count >= nodes.size()) return nodes;
  std::vector<NodeId> chosen;
  for (std::size_t cut = 1; cut <= count; ++cut)
    chosen.push_back(nodes[cut * (nodes.size() + 1) / (count + 1) - 1]);
  return chosen;
}

}  // namespace

bool probes_are_cheap(double probe_seconds, double build_seconds) {
  return probe_seconds < kDearestProbe * build_seconds;
}

Probing::Probing(const Graph& graph, std::vector<std::string> inputs, std::vector<double> weights)
    : graph_(graph), inputs_(std::move(inputs)), weights_(std::move(weights)) {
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
      Stretch& stretch = stretches.emplace_back(Stretch{nodes});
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
  std::vector<double> chances(graph_.nodes.size());
  for (const Stretch& stretch : open_stretches()) {
    const double whole = weight_of(stretch.nodes);
    for (const NodeId node : stretch.nodes) chances[node] = weights_[node] / whole;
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
    for (const NodeId node : changing) chances[node] = share * weights_[node];
  }
  return chances;
}

std::vector<NodeId> Probing::next(std::span<const NodeId> suspects, const ProbeCosts& costs) const {
  struct Choice {
    std::vector<NodeId> nodes;  // that can be probed
    double size = 0;            // how many suspects it holds
    std::size_t probes = 0;
  };
  std::vector<Choice> choices;
  double suspected = 0;
  std::set<NodeId> chosen;
  for (Stretch& stretch : open_stretches()) {
    std::erase_if(stretch.nodes, [&](NodeId node) {
      return !std::ranges::binary_search(suspects, node) && graph_.nodes[node].parents.size() == 1;
    });
    if (stretch.nodes.empty()) continue;
    chosen.insert(stretch.unprobed_ends.begin(), stretch.unprobed_ends.end());
    Choice& choice = choices.emplace_back(Choice{.size = static_cast<double>(stretch.nodes.size())});
    std::copy_if(stretch.nodes.begin(), stretch.nodes.end() - 1, std::back_inserter(choice.nodes),
                 [&](NodeId node) { return is_unprobed(node); });
    suspected += choice.size;
  }
  if (!chosen.empty() || choices.empty()) return {chosen.begin(), chosen.end()};

  // Each further probe goes where it clears the most, if it matches a neighbour.
  const auto gain = [](const Choice& choice) {
    const auto parts = static_cast<double>(choice.probes + 1);
    return choice.probes < choice.nodes.size() ? choice.size / parts - choice.size / (parts + 1) : 0;
  };
  double cleared = 0;
  for (std::size_t probe = 0; probe < costs.parallel_probes; ++probe) {
    Choice& best = *std::ranges::max_element(choices, {}, gain);
    cleared += gain(best);
    best.probes += gain(best) > 0 ? 1 : 0;
  }
  // One that fails, or shows yet another version, clears nothing. Laplace's rule says how often that is,
  // after the two ends.
  std::set<std::string> versions;
  double useless = 0;
  for (const auto& [inputs, fingerprint] : probed_)
    useless += !fingerprint || versions.insert(*fingerprint).second;
  const auto made = static_cast<double>(probed_.size());
  const double useful = (made - useless + 1) / std::max(made, 2.0);
  const double information = -kTrustInProbes * std::log1p(-useful * cleared / suspected);
  const double of_a_build = std::log(std::min(static_cast<double>(costs.parallel_builds) + 1, suspected));
  if (information / costs.probe_seconds <= of_a_build / costs.build_seconds) return {};
  for (const Choice& choice : choices) {
    for (const NodeId node : spread_over(choice.nodes, choice.probes)) chosen.insert(node);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace culprit::bisect

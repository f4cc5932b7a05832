// The search along fingerprints: which revisions to probe, and when a build would tell more.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bisect/graph.hpp"

namespace culprit::bisect {

struct ProbeCosts {
  double probe_seconds = 0;  // of a batch
  std::size_t parallel_probes = 1;
  double build_seconds = 0;  // of a batch, with the runs that judge it
  std::size_t parallel_builds = 1;
};

// Whether a probe is enough cheaper than a build to be worth making at all.
[[nodiscard]] bool probes_are_cheap(double probe_seconds, double build_seconds);

// Follows one piece of code through a graph. Two revisions with equal fingerprints clear those between them.
class Probing {
 public:
  // How likely a change from one fingerprint to another is to be the costly one. Null stands for one that is
  // unknown.
  using Gravity = std::function<double(const std::string* before, const std::string* after)>;

  // For each node, `inputs` is a hash of all that the code is compiled from, and `weights` says how likely a
  // change of those inputs there is to change the code. `graph` must outlive this.
  Probing(
      const Graph& graph, std::vector<std::string> inputs, std::vector<double> weights,
      Gravity gravity = [](const std::string*, const std::string*) { return 1.0; });

  // A probe that failed has no fingerprint.
  void record(NodeId node, const std::optional<std::string>& fingerprint);

  // The probes to make side by side, for a search that has these ascending suspects left. Empty if a build
  // gives more information a second.
  [[nodiscard]] std::vector<NodeId> next(std::span<const NodeId> suspects, const ProbeCosts& costs) const;

  // For each node, the chance that the code changes there, times the gravity of that change.
  [[nodiscard]] std::vector<double> chances() const;

 private:
  // Nodes that follow each other by their first parents. The first is the parent of the rest.
  using Line = std::vector<NodeId>;
  // Those of a line that change the inputs, between two with different or unknown fingerprints.
  struct Stretch {
    std::vector<NodeId> nodes;
    double gravity = 1;
    std::vector<NodeId> unprobed_ends;
  };

  // Null unless it, or a node with the same inputs, was probed with success.
  [[nodiscard]] const std::string* fingerprint_of(NodeId node) const;
  [[nodiscard]] bool is_unprobed(NodeId node) const { return !probed_.contains(inputs_[node]); }
  [[nodiscard]] std::vector<Stretch> open_stretches() const;
  void add_stretches(const Line& line, std::vector<Stretch>& stretches) const;
  [[nodiscard]] double weight_of(std::span<const NodeId> nodes) const;
  [[nodiscard]] std::vector<NodeId> spread_over(const Stretch& stretch, std::size_t count) const;
  [[nodiscard]] double share_of_useful_probes() const;

  const Graph& graph_;
  std::vector<std::string> inputs_;
  std::vector<double> weights_;
  Gravity gravity_;
  std::vector<Line> lines_;     // the main one first, and each before those that it merges
  std::vector<NodeId> merges_;  // by line: the node that merges it
  std::map<std::string, std::optional<std::string>> probed_;  // by inputs
};

}  // namespace culprit::bisect

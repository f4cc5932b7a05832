// One kernel or function, followed along a range by its files and by probes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bisect/probing.hpp"
#include "investigate/hints/slow_code.hpp"

namespace culprit::investigate {

class FollowedCode {
 public:
  // What the two ends' builds compiled, the slower end's first, and what a build takes.
  struct Builds {
    std::array<std::vector<lab::Unit>, 2> units;
    std::array<bisect::NodeId, 2> nodes{};
    Seconds build{};
  };

  // Finds the code's translation unit, and compiles it at the ends for its files. `range` must outlive this.
  FollowedCode(const Investigation& investigation, const engine::Range& range, const Builds& builds,
               CodeThatRan code);
  FollowedCode(const FollowedCode&) = delete;
  FollowedCode& operator=(const FollowedCode&) = delete;

  // Probes for as long as that tells more than a build would. Returns whether it made any.
  bool probe(const engine::Outlook& outlook);

  // For each node, the chance that it is to blame. The rest of the chance lies with any node at all.
  [[nodiscard]] std::vector<double> chances() const;

  [[nodiscard]] const CodeThatRan& code() const { return code_; }
  [[nodiscard]] SlowCode described() const;

 private:
  using Fingerprints = std::map<bisect::NodeId, std::string>;

  // Returns what it learnt of commits between the ends, with the cores that those left idle.
  Fingerprints compile_at_ends(const Builds& builds);
  [[nodiscard]] std::optional<std::string> fingerprint_in(const lab::Probe& probe);
  [[nodiscard]] double gravity_of(const std::string* before, const std::string* after) const;

  engine::Workspace& workspace_;
  engine::Job& job_;
  const engine::Range& range_;
  CodeThatRan code_;
  Seconds build_time_;
  Seconds probe_time_{};
  bool probes_ = false;
  std::vector<lab::Unit> units_;
  std::set<std::string> inputs_;
  Fingerprints own_fingerprints_;               // of the ends, each with its own flags
  std::map<std::string, KernelCode> versions_;  // by fingerprint
  double flags_chance_;
  // The ends' flags differ, and the faster end with the slower one's will tell whether that matters.
  std::optional<bisect::NodeId> end_to_probe_again_;
  std::vector<double> file_weights_;
  std::vector<double> flag_weights_;
  std::optional<bisect::Probing> probing_;
};

}  // namespace culprit::investigate

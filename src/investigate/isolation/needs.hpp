// Which hunks build or run only with which others.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace culprit::investigate {

// Some of a change's hunks, by their places among them.
using Mix = std::set<std::size_t>;

[[nodiscard]] Mix joined(Mix one, const Mix& other);
[[nodiscard]] Mix joined(Mix base, std::span<const Mix> steps);
[[nodiscard]] Mix without(Mix mix, const Mix& other);

class Needs {
 public:
  // It starts from the hunks that open a bracket which a later one closes. `hunks` must outlive it.
  explicit Needs(const std::vector<git::Hunk>& hunks);

  // Reads what a compiler, a linker or a run said of a mix, which works with all of `working`. Returns
  // whether that showed a new need.
  bool learn(const Mix& broken, const Mix& working, const std::string& complaint);

  // From now on each of `hunks` needs all of `needed`, or all the others.
  void add(const Mix& hunks, const Mix& needed);
  void tie(const Mix& hunks) { add(hunks, hunks); }

  // The mix with all that it needs from `among`, and with all that needs it.
  [[nodiscard]] Mix with_needed(Mix mix, const Mix& among) const;
  [[nodiscard]] Mix with_dependents(Mix mix) const;

  // The least steps that add `hunks` in about that order, so that each comes after what it needs.
  [[nodiscard]] std::vector<Mix> steps(const std::vector<std::size_t>& hunks) const;

 private:
  [[nodiscard]] Mix mentioning(const std::string& name, const Mix& among) const;
  bool learn_of(const std::string& name, const Mix& present, const Mix& missing, const std::string& errors);

  const std::vector<git::Hunk>& hunks_;
  std::vector<Mix> needs_;
};

}  // namespace culprit::investigate

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace culprit::watch {

// How a force-push replaced one head by another.
class Rewrite {
 public:
  // Nothing if the new head descends from the old one, or `from` is empty.
  [[nodiscard]] static std::optional<Rewrite> between(const git::Repository& repository,
                                                      const std::string& from, const std::string& to);

  // The last commit that both have. None for unrelated histories.
  [[nodiscard]] const std::optional<std::string>& fork() const { return fork_; }
  [[nodiscard]] const std::vector<std::string>& dropped() const { return dropped_; }
  [[nodiscard]] const std::vector<std::string>& added() const { return added_; }

  // The commit on the other side that changes the same lines, as a rebase or a new message leaves it.
  [[nodiscard]] std::optional<std::string> twin_of(const std::string& commit) const;

 private:
  explicit Rewrite(git::Repository repository) : repository_(std::move(repository)) {}

  git::Repository repository_;
  std::optional<std::string> fork_;
  std::vector<std::string> dropped_;
  std::vector<std::string> added_;
};

}  // namespace culprit::watch

#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "db/database.hpp"
#include "git/repository.hpp"
#include "lab/lab.hpp"
#include "report/events.hpp"

namespace culprit::jobs {

// How Culprit was called, so that a job can be repeated.
struct Invocation {
  std::vector<std::string> arguments;  // after the program's name
  std::string folder;

  // As a shell takes it.
  [[nodiscard]] std::string command() const;

  static void fields(auto& self, auto&& field) {
    field("arguments", self.arguments);
    field("folder", self.folder);
  }
};

[[nodiscard]] std::filesystem::path database_file(const config::Config& config);

// For writing. Makes the state folder.
[[nodiscard]] db::Database open_database(const config::Config& config);

// The repository, with its private store in the state folder.
[[nodiscard]] git::Repository open_repository(const config::Config& config,
                                              const report::Events& events = {});

[[nodiscard]] report::CommitSummary summarise(const git::Repository& repository, const std::string& commit,
                                              bool with_files);

// All that a job which measures works with.
class Workspace {
 public:
  // Throws if the config has nothing to run.
  Workspace(config::Config settings, Invocation call, report::Events listener);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  // A git revision or WORKTREE, with "@TOOLCHAIN" after it or not; or "@TOOLCHAIN" alone.
  [[nodiscard]] report::Revision resolve(const std::string& text);

  // The same, where an empty text stands for the config's branch, or else HEAD.
  [[nodiscard]] report::Revision resolve_or_branch(const std::string& text);

  // The commits of "A..B", oldest first, or the one that any other text names.
  [[nodiscard]] std::vector<report::Revision> resolve_range(const std::string& text, git::Follow follow);

  [[nodiscard]] report::CommitSummary summarise(const std::string& commit, bool with_files) const;

  // A commit of our own making, whose runs stay out of the history.
  void mark_private(const std::string& commit) { private_commits_.insert(commit); }
  [[nodiscard]] bool is_private(const std::string& commit) const { return private_commits_.contains(commit); }

  // Stores what the history shows of a commit that is measured.
  void remember(const std::string& commit);

  const Stopwatch age;  // what the budget is held against
  const config::Config config;
  const Invocation invocation;
  const report::Events events;
  const std::filesystem::path state;
  const git::Repository repository;
  db::Database database;
  lab::Lab lab;

 private:
  std::set<std::string> private_commits_;
  std::set<std::string> remembered_;
};

[[nodiscard]] inline lab::Revision to_lab(const report::Revision& revision) {
  return {revision.commit, revision.toolchain};
}

[[nodiscard]] std::vector<lab::Revision> to_lab(const std::vector<report::Revision>& revisions);

// "a41c9e7", or "a41c9e7@cuda-13.0".
[[nodiscard]] std::string label_of(const lab::Revision& revision);

}  // namespace culprit::jobs

#pragma once

// Fetches into a store. Private to this layer.

#include <optional>
#include <string>
#include <vector>

#include "base/file_lock.hpp"
#include "git/handles.hpp"
#include "git/program.hpp"

namespace culprit::git {

class Store;

// Where a store's missing objects come from. In the store it is always called "origin".
class Remote {
 public:
  // `clone` may be null. Its remote comes before the `urls`.
  Remote(Store& store, git_repository* clone, const std::vector<std::string>& urls);

  void add_urls(const std::vector<std::string>& urls);

  // A submodule is fetched with its parent's credentials too.
  void inherit_settings(const Remote& parent);

  // Its name in the user's clone.
  [[nodiscard]] const std::string& name() const { return name_; }
  // Empty if there is no remote.
  [[nodiscard]] std::string url() const { return urls_.empty() ? "" : urls_.front(); }
  [[nodiscard]] std::string url_or_clone() const;
  [[nodiscard]] bool is_partial() const { return !filter_.empty(); }

  // What makes git reach the remote as it does from the user's clone.
  [[nodiscard]] Settings settings() const;

  // Keeps other processes from fetching into the store.
  [[nodiscard]] FileLock lock_store() const;

  // For a URL, fetches once. If that fails but an earlier fetch did not, it warns and goes on.
  void refresh();

  // Fetches every branch and tag with all of its history, at most once. `purpose` follows "to" in messages.
  void fetch_everything(const std::string& purpose = "reach older commits");

  // Nothing if there is no remote, or it has no such branch.
  [[nodiscard]] std::optional<std::string> fetch_branch(const std::string& branch);

  // Files and folders that a partial clone lacks.
  void fetch_objects(const std::vector<git_oid>& ids);

  // Tries each URL until the store has the commit.
  void fetch_commit(const git_oid& id);

 private:
  [[nodiscard]] process::Result fetch(const std::vector<std::string>& options,
                                      const std::vector<std::string>& refspecs);
  [[nodiscard]] process::Result fetch_all_references();
  void tidy_up();
  void keep_dropped_commits(const git_oid& old_head, const git_oid& new_head);
  void announce(const std::string& what) const;
  [[nodiscard]] std::string advice(const std::string& git_arguments) const;

  Store& store_;
  std::string name_ = "origin";
  std::vector<std::string> urls_;
  std::string filter_;
  Settings credentials_;
  bool has_fetched_everything_ = false;
};

}  // namespace culprit::git

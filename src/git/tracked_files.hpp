#pragma once

// Writes a commit's files into a checkout. Private to this layer.
//
// libgit2's own checkout looks up attributes for every file, fails where a build left something in a file's
// place, and when cleaning spares the repositories that a build cloned.

#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "git/handles.hpp"
#include "git/survey.hpp"

namespace culprit::git {

class TrackedFiles {
 public:
  // Makes the files and the index those of the commit. A file that is right already keeps its time of change.
  // A submodule becomes a folder, whose content is left alone.
  TrackedFiles(git_repository& checkout, const git_oid& commit);

  void remove_untracked(const std::string& prefix = {}) const;

  // Whether a line of some .gitattributes holds the word.
  [[nodiscard]] bool has_attribute(std::string_view word) const;

  // The commit of each submodule, by path.
  [[nodiscard]] std::map<std::string, git_oid> submodules() const;

 private:
  // Makes the index list these files, and removes the others that it listed. Returns the stamp that it holds
  // of each file that is to stay as it was.
  std::vector<std::optional<Stamp>> replace_entries(const std::vector<TreeFile>& files);
  void remove(const std::string& path) const;
  void make_folder(const std::string& path);
  void update(const TreeFile& file);
  [[nodiscard]] std::string content_of(const git_index_entry& entry) const;

  git_repository& checkout_;
  std::string root_;        // Ends in a slash.
  Descriptor root_folder_;  // Spares the kernel walking down to the root for each file.
  IndexHandle index_;
  std::optional<git_oid> attributes_from_;  // Set if attributes convert some file's content.
  std::string last_folder_;
  bool replaced_a_folder_ = false;  // What was seen behind a link in its place says nothing of the new one.
};

}  // namespace culprit::git

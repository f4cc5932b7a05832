#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace culprit::git {

struct NewCommit {
  std::string message;
  std::map<std::string, std::string> files;  // Added or replaced. All others stay as in the parent.
  std::chrono::sys_seconds time;
  std::string tag;  // Empty for none.
};

struct Author {
  std::string name;
  std::string email;
};

// Makes a repository in `folder` whose branch main has these commits, oldest first, and checks out the last.
// Returns their hashes, which depend on the arguments alone.
std::vector<std::string> write_history(const std::filesystem::path& folder, const Author& author,
                                       const std::vector<NewCommit>& commits);

}  // namespace culprit::git

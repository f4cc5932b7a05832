#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/shell.hpp"
#include "support/temp_folder.hpp"
#include "support/test_repository.hpp"

namespace culprit::test {

// A user's folder with a repository in it, for running the real program as they would.
// A test program that uses it needs add_dependencies(NAME_tests culprit).
class Project {
 public:
  // Commits `count` times. Commit i holds the file "timings" with the text `timings(i)`, and "number" with i.
  void add_commits(int count, const std::function<std::string(int)>& timings);

  // Runs a script in the repository, with `culprit` on the PATH and its default state inside `folder`.
  [[nodiscard]] ShellResult run(const std::string& script) const;

  TempFolder folder;
  TestRepository repository{folder / "my lib"};
  std::vector<std::string> commits;
};

}  // namespace culprit::test

// One operation on a repository, for scripts/benchmarks/repository to time.

#include "git/repository.hpp"

#include <fmt/core.h>

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() != 5) {
    fmt::print(stderr,
               "usage: REPOSITORY STORE (range GOOD BAD | hash GOOD PATHSPEC | checkout REVISION FOLDER)\n");
    return 2;
  }
  const culprit::git::Repository repository(arguments[0], arguments[1]);
  const auto& operation = arguments[2];
  const auto commit = repository.resolve(arguments[3]);
  if (operation == "checkout") {
    repository.check_out(commit, arguments[4], culprit::git::Untracked::keep);
  } else if (operation == "range") {
    fmt::print("{}\n", repository.range(commit, repository.resolve(arguments[4])).size());
  } else {
    std::vector<std::string> commits;
    for (auto& node : repository.range(commit, repository.resolve("HEAD")))
      commits.push_back(std::move(node.hash));
    fmt::print("{}\n", repository.content_hashes(commits, {arguments[4]}).size());
  }
}

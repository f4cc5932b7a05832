#include "support/project.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace culprit::test {

void Project::add_commits(int count, const std::function<std::string(int)>& timings) {
  for (int added = 0; added < count; ++added) {
    const int number = static_cast<int>(commits.size());
    commits.push_back(
        repository.commit({{"timings", timings(number) + "\n"}, {"number", std::to_string(number)}},
                          fmt::format("Change {}", number)));
  }
}

ShellResult Project::run(const std::string& script) const {
  return try_shell(
      repository.path(),
      fmt::format("export PATH={0}:$PATH XDG_STATE_HOME={1}/state CULPRIT_LOCK_DIR={1}/locks\n{2}",
                  shell_quote(PROGRAM_FOLDER), shell_quote(folder.path().string()), script));
}

}  // namespace culprit::test

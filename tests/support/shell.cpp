#include "support/shell.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sys/wait.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "support/temp_folder.hpp"

namespace culprit::test {

ShellResult try_shell(const std::filesystem::path& folder, const std::string& script) {
  const TempFolder scratch;
  write_file(scratch / "script",
             fmt::format("export CULPRIT_LOCK_DIR=${{CULPRIT_LOCK_DIR:-{2}}} "
                         "GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=Test "
                         "GIT_AUTHOR_EMAIL=test@example.invalid GIT_COMMITTER_NAME=Test "
                         "GIT_COMMITTER_EMAIL=test@example.invalid\ncd {0} || exit 125\n{1}\n",
                         shell_quote(folder.string()), script, shell_quote(scratch.path().string())));
  const auto command =
      fmt::format("sh {0}/script </dev/null >{0}/out 2>{0}/err", shell_quote(scratch.path().string()));
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch / "out"),
          read_file(scratch / "err")};
}

std::string shell(const std::filesystem::path& folder, const std::string& script) {
  const auto result = try_shell(folder, "set -e\n" + script);
  if (result.code != 0) throw Error(fmt::format("exit {} from: {}\n{}", result.code, script, result.err));
  return std::string(trim(result.out));
}

}  // namespace culprit::test

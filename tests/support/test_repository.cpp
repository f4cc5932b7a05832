#include "support/test_repository.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/shell.hpp"

namespace culprit::test {

TestRepository::TestRepository(std::filesystem::path folder) : path_(std::move(folder)) {
  make_folders(path_);
  git("init -q -b main");
}

std::string TestRepository::commit(const std::map<std::string, std::string>& files,
                                   const std::string& message) {
  for (const auto& [name, content] : files) write_file(path_ / name, content);
  clock_ += 60;
  return shell(path_, fmt::format("export GIT_AUTHOR_DATE='{0} +0000' GIT_COMMITTER_DATE='{0} +0000'\n"
                                  "git add -A; git commit -q --allow-empty -m {1}; git rev-parse HEAD",
                                  clock_, shell_quote(message)));
}

std::string TestRepository::git(const std::string& arguments) const {
  return shell(path_, "git " + arguments);
}

}  // namespace culprit::test

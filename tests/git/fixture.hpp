#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "git/repository.hpp"
#include "support/error_matchers.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"
#include "support/test_repository.hpp"

namespace culprit::git {

// A repository `library` in a folder of its own, and the means to open it or its clones.
class GitTest : public testing::Test {
 protected:
  Repository open(const std::string& location) {
    return {
        location, folder / "store", {.on_warning = [this](const auto& text) { warnings.push_back(text); }}};
  }

  std::string shell(const std::string& script) const { return test::shell(folder.path(), script); }
  std::string text_of(const std::string& path) const { return read_file(folder / path); }
  std::string url() const { return "file://" + library.path().string(); }

  // Every name, time of change and byte below a folder.
  std::string fingerprint(const std::string& path) const {
    return shell("find " + path + " -printf '%p %T@\\n' -type f -exec cksum {} + | sort");
  }

  static std::vector<std::string> hashes_of(const std::vector<Node>& nodes) {
    std::vector<std::string> hashes;
    for (const auto& node : nodes) hashes.push_back(node.hash);
    return hashes;
  }

  test::TempFolder folder;
  test::TestRepository library{folder / "library"};
  std::vector<std::string> warnings;
};

}  // namespace culprit::git

#pragma once

#include <filesystem>
#include <string>

namespace culprit::test {

struct ShellResult {
  int code = 0;
  std::string out;
  std::string err;
};

// Runs `script` with sh in `folder`, with a git identity and without the user's git settings.
// Culprit's machine-wide lock is the script's own, so that tests do not wait for each other.
ShellResult try_shell(const std::filesystem::path& folder, const std::string& script);

// The same, but throws on failure. Returns the trimmed standard output.
std::string shell(const std::filesystem::path& folder, const std::string& script);

}  // namespace culprit::test

#pragma once

// Runs the git program, for what libgit2 cannot do: the user's transports and credentials, partial clones,
// LFS, and patches that fit only nearly. Private to this layer.

#include <filesystem>
#include <string>
#include <vector>

#include "git/handles.hpp"
#include "process/process.hpp"

namespace culprit::git {

// Runs git on the repository that is `folder`, or whose work tree it is. It never prompts and runs no hook.
// The settings travel in the environment, so a credential among them is neither stored nor shown by ps.
[[nodiscard]] process::Result run_git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                                      const Settings& settings = {}, std::string input = {});

// Why git failed, on one line.
[[nodiscard]] std::string complaint(const process::Result& result);

}  // namespace culprit::git

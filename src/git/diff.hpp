#pragma once

// Private to this layer. Hold the store's lock.

#include <string>

#include "git/store.hpp"

namespace culprit::git {

inline constexpr auto comparing = "compare two commits";

using PatchHandle = Handle<git_patch, git_patch_free>;

// With renames found, and all its files at hand. An empty `from` is the first parent of `to`.
[[nodiscard]] DiffHandle diff_files(Store& store, const std::string& from, const std::string& to,
                                    const git_diff_options* options = nullptr);

}  // namespace culprit::git

#include "git/patch.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "git/program.hpp"

namespace culprit::git {

bool apply_patch(const std::filesystem::path& checkout, const std::string& patch, const std::string& source) {
  if (const auto read = run_git(checkout, {"apply", "--numstat"}, {}, patch); !read.ok()) {
    throw Error(fmt::format("{} is not a patch: {}", source, complaint(read)),
                "make one with `git diff` or `git format-patch`");
  }
  // Through the index, files that the patch adds are tracked. The files of a submodule are in another index.
  return run_git(checkout, {"apply", "--ignore-whitespace", "--index"}, {}, patch).ok() ||
         run_git(checkout, {"apply", "--ignore-whitespace"}, {}, patch).ok();
}

}  // namespace culprit::git

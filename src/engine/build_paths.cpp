#include "engine/build_paths.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"

namespace culprit::engine {
namespace {

// A changed file or folder that is not `listed`, and is a slip of the fingers away from `path`.
std::optional<std::string> changed_path_like(const git::Repository& repository,
                                             const std::vector<std::string>& commits,
                                             const std::vector<std::string>& listed, std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  for (const auto& changed : repository.changed_files(commits.front(), commits.back())) {
    if (changed.path.ends_with(".md") || changed.path.ends_with(".rst")) continue;
    for (std::filesystem::path part = changed.path; !part.empty(); part = part.parent_path()) {
      const std::string name = part;
      const auto covers = [&](const std::string& listed) {
        return name.starts_with(listed) || glob_matches(listed, name);
      };
      const bool near = edit_distance(path, name) <= std::max<std::size_t>(1, path.size() / 3) ||
                        std::ranges::is_permutation(path, name) || name.ends_with("/" + std::string(path));
      if (near && std::ranges::none_of(listed, covers)) return name;
    }
  }
  return {};
}

}  // namespace

void check_build_paths(const Workspace& workspace, const std::vector<Revision>& ends) {
  const auto& paths = workspace.config.build.paths;
  if (paths.empty()) return;
  const auto& repository = workspace.repository;
  std::vector<std::string> commits;
  for (const auto& end : ends) commits.push_back(end.commit);
  const auto selects_nothing = [&](const std::vector<std::string>& some) {
    return std::ranges::all_of(repository.content_hashes(commits, some), &std::string::empty);
  };
  const auto contents = repository.content_hashes(commits, paths);
  const bool share_a_build = commits.front() != commits.back() && contents.front() == contents.back();
  // A path that selects nothing may be meant for older commits. It is let pass only where it decides nothing.
  for (const auto& path : paths) {
    if (path.starts_with(':') || !selects_nothing({path})) continue;
    const auto meant = changed_path_like(repository, commits, paths, path);
    if (!meant && !share_a_build) continue;
    throw Error(fmt::format("no file matches \"{}\" in build.paths", path),
                meant ? fmt::format("did you mean \"{}\"?", *meant)
                      : "mend it or take it out; paths start at the root of the repository");
  }
}

}  // namespace culprit::engine

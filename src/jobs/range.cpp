#include "jobs/range.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

using bisect::NodeId;

// The prior of a commit that does not touch the paths after "--". Dropping it, as git does, would pin its
// slowdown on the next commit that does touch them.
constexpr double outside_the_paths = 1e-4;

std::vector<std::string> contents(const git::Repository& repository, const Range& range,
                                  const std::vector<std::string>& paths, std::string_view source) {
  std::vector<std::string> commits;
  for (const auto& revision : range.revisions) commits.push_back(revision.commit);
  auto hashes = repository.content_hashes(commits, paths);
  if (std::ranges::all_of(hashes, &std::string::empty)) {
    throw Error(fmt::format("no file of the range matches {}: {}", source, join(paths, ", ")),
                "paths start at the root of the repository");
  }
  return hashes;
}

// A changed file or folder that is not `listed`, and is a slip of the fingers away from `path`.
std::optional<std::string> changed_path_like(const git::Repository& repository,
                                             const std::vector<std::string>& commits,
                                             const std::vector<std::string>& listed, std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  for (const auto& changed : repository.changed_files(commits.front(), commits.back())) {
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

std::optional<NodeId> parent_alike(const Range& range, NodeId node, const std::vector<std::string>& content) {
  for (const auto parent : range.graph.nodes[node].parents) {
    if (content[parent] == content[node]) return parent;
  }
  return {};
}

// A commit with the content of one of its parents cannot differ from it, and becomes one node with it.
Range merge_alike(Range whole, const std::vector<std::string>& content) {
  const auto good = whole.graph.good, bad = whole.graph.bad();
  std::vector<NodeId> first(bad + 1);  // the earliest commit of each one's stretch
  for (NodeId node = 0; node <= bad; ++node) {
    const auto twin = parent_alike(whole, node, content);
    first[node] = twin ? first[*twin] : (node <= good && content[node] == content[good] ? good : node);
    if (!whole.graph.nodes[node].skipped) whole.graph.nodes[first[node]].skipped = false;
  }
  if (first[bad] <= good) first[bad] = bad;

  std::vector<bool> kept(bad + 1);
  kept[good] = kept[first[bad]] = true;
  for (NodeId node = first[bad]; node > good; --node) {
    if (!kept[node]) continue;
    for (const auto parent : whole.graph.nodes[node].parents) kept[first[parent]] = true;
  }

  Range range{.commits = whole.commits};
  std::vector<NodeId> numbers(bad + 1);
  for (NodeId old = 0; old <= bad; ++old) {
    if (!kept[old]) continue;
    numbers[old] = range.graph.nodes.size();
    auto& node = range.graph.nodes.emplace_back(whole.graph.nodes[old]);
    for (const auto parent : std::exchange(node.parents, {})) {
      const auto number = numbers[first[parent]];
      if (std::ranges::count(node.parents, number) == 0) node.parents.push_back(number);
    }
    range.revisions.push_back(std::move(whole.revisions[old]));
    range.positions.push_back(whole.positions[old]);
  }
  range.graph.good = numbers[good];
  return range;
}

}  // namespace

Range whole_range(const git::Repository& repository, const report::Revision& good,
                  const report::Revision& bad, const Scope& scope) {
  const auto commits = repository.range(
      good.commit, bad.commit, scope.first_parent ? git::Follow::first_parent : git::Follow::all_parents);
  std::unordered_map<std::string_view, NodeId> numbers(commits.size());
  numbers.emplace(good.commit, 0);
  for (const auto& commit : commits) numbers.emplace(commit.hash, 0);

  Range range{.commits = std::ssize(commits)};
  const auto add = [&](const std::string& commit, long position) {
    numbers[commit] = range.graph.nodes.size();
    range.revisions.push_back({.commit = commit, .toolchain = bad.toolchain});
    range.positions.push_back(position);
    return &range.graph.nodes.emplace_back();
  };
  for (const auto& commit : commits) {
    for (const auto& parent : commit.parents) {
      if (!numbers.contains(parent)) add(parent, 0);
    }
  }
  range.graph.good = range.graph.nodes.size();
  add(good.commit, 0);
  range.revisions.back() = good;

  const std::set<std::string> skipped(scope.skipped.begin(), scope.skipped.end());
  for (const auto& commit : commits) {
    auto* node = add(commit.hash, range.positions.back() + 1);
    for (const auto& parent : commit.parents) node->parents.push_back(numbers.at(parent));
    // A history that was merged in has a root of its own. What it brings first counts where it is merged.
    if (node->parents.empty()) node->parents = {range.graph.good};
    node->skipped = commit.hash != bad.commit && (commit.parents.empty() || skipped.contains(commit.hash));
  }
  range.revisions.back() = bad;
  return range;
}

void check_ends(const Workspace& workspace, const report::Revision& good, const report::Revision& bad) {
  const auto good_label = report::revision_label(good), bad_label = report::revision_label(bad);
  if (good.commit == bad.commit) {
    throw Error(fmt::format("{} and {} are the same commit", good_label, bad_label),
                "name an older revision that was fast, then the slow one");
  }
  const auto base = workspace.repository.merge_base(good.commit, bad.commit);
  if (!base) {
    throw Error(fmt::format("{} and {} share no history", good_label, bad_label),
                "name two revisions with a common ancestor; `culprit compare` takes any two");
  }
  if (base == bad.commit) {
    throw Error(
        fmt::format("{} is an ancestor of {}, so the ends are the wrong way round", bad_label, good_label),
        fmt::format("name the older one first, also to find a speed-up: culprit bisect {} {}",
                    shell_quote(bad_label), shell_quote(good_label)));
  }
}

void check_build_paths(const Workspace& workspace, const std::vector<report::Revision>& ends) {
  const auto& paths = workspace.config.build.paths;
  if (paths.empty()) return;
  const auto& repository = workspace.repository;
  std::vector<std::string> commits;
  for (const auto& end : ends) commits.push_back(end.commit);
  const auto selects_nothing = [&](const std::vector<std::string>& some) {
    return std::ranges::all_of(repository.content_hashes(commits, some), &std::string::empty);
  };
  // A path that selects nothing may be meant for older commits, unless it is nearly that of a changed file.
  for (const auto& path : paths) {
    if (path.starts_with(':') || !selects_nothing({path})) continue;
    if (const auto meant = changed_path_like(repository, commits, paths, path)) {
      throw Error(fmt::format("no file matches \"{}\" in build.paths", path),
                  fmt::format("did you mean \"{}\"?", *meant));
    }
  }
  if (selects_nothing(paths)) {
    throw Error(fmt::format("no file matches build.paths: {}", join(paths, ", ")),
                "paths start at the root of the repository");
  }
}

Range range_between(const Workspace& workspace, const report::Revision& good, const report::Revision& bad,
                    const Scope& scope) {
  const auto& repository = workspace.repository;
  auto range = whole_range(repository, good, bad, scope);
  if (!scope.paths.empty()) {
    const auto content = contents(repository, range, scope.paths, "the paths");
    for (NodeId node = range.graph.good + 1; node <= range.graph.bad(); ++node) {
      if (parent_alike(range, node, content)) range.graph.nodes[node].prior = outside_the_paths;
    }
  }
  if (workspace.config.build.paths.empty()) return range;
  check_build_paths(workspace, {good, bad});
  const auto content = contents(repository, range, workspace.config.build.paths, "build.paths");
  if (content[range.graph.good] == content.back()) return {.commits = range.commits, .ends_alike = true};
  return merge_alike(std::move(range), content);
}

}  // namespace culprit::jobs

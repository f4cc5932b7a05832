#include "investigate/axes/commit_range.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "engine/build_paths.hpp"
#include "investigate/hints/touches.hpp"
#include "wording/words.hpp"

namespace culprit::investigate {
namespace {

using bisect::NodeId;

// The prior of a commit that does not touch the paths after "--". Dropping it, as git does, would pin its
// slowdown on the next commit that does touch them.
constexpr double outside_the_paths = 1e-4;

std::vector<std::string> contents(const git::Repository& repository, const engine::Range& range,
                                  const std::vector<std::string>& paths, std::string_view source) {
  auto hashes = contents_along(repository, range, paths);
  if (std::ranges::all_of(hashes, &std::string::empty)) {
    throw Error(fmt::format("no file of the range matches {}: {}", source, join(paths, ", ")),
                "paths start at the root of the repository");
  }
  return hashes;
}

std::optional<NodeId> parent_alike(const engine::Range& range, NodeId node,
                                   const std::vector<std::string>& content) {
  for (const auto parent : range.graph.nodes[node].parents) {
    if (content[parent] == content[node]) return parent;
  }
  return {};
}

// A commit with the content of one of its parents cannot differ from it, and becomes one node with it.
engine::Range merge_alike(engine::Range whole, const std::vector<std::string>& content) {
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

  engine::Range range{.points = whole.points};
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

engine::Range whole_range(const git::Repository& repository, const Revision& good, const Revision& bad,
                          const Scope& scope) {
  const auto commits = repository.range(
      good.commit, bad.commit, scope.first_parent ? git::Follow::first_parent : git::Follow::all_parents);
  std::unordered_map<std::string_view, NodeId> numbers(commits.size());
  numbers.emplace(good.commit, 0);
  for (const auto& commit : commits) numbers.emplace(commit.hash, 0);

  engine::Range range{.points = std::ssize(commits)};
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

void check_ends(const engine::Workspace& workspace, const Revision& good, const Revision& bad) {
  const auto good_label = revision_label(good), bad_label = revision_label(bad);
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

engine::Range range_between(const engine::Workspace& workspace, const Revision& good, const Revision& bad,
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
  engine::check_build_paths(workspace, {good, bad});
  const auto content = contents(repository, range, workspace.config.build.paths, "build.paths");
  if (content[range.graph.good] == content.back()) return {.points = range.points, .ends_alike = true};
  return merge_alike(std::move(range), content);
}

}  // namespace culprit::investigate

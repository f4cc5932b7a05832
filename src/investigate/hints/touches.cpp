#include "investigate/hints/touches.hpp"

#include <algorithm>

namespace culprit::investigate {

std::vector<std::string> just(const std::set<std::string>& files) {
  // No pathspec at all would select everything.
  std::vector<std::string> pathspecs{":(literal).git"};
  for (const auto& file : files) pathspecs.push_back(":(literal)" + file);
  return pathspecs;
}

std::vector<std::string> all_but_prose() {
  return {":!*.md", ":!*.rst", ":!*.png", ":!*.svg", ":!*.jpg", ":!docs", ":!doc", ":!.github", ":!LICENSE*"};
}

std::vector<std::string> build_files() {
  return {"*CMakeLists.txt", "*.cmake",    "CMakePresets.json",
          "*[Mm]akefile*",   "*.mk",       "*.in",
          "*meson.build",    "*.ninja",    "*setup.py",
          "*pyproject.toml", "configure*", "*build*.sh",
          "*BUILD",          "*.bazel*",   "*.bzl"};
}

std::vector<std::string> contents_along(const git::Repository& repository, const engine::Range& range,
                                        const std::vector<std::string>& pathspecs) {
  std::vector<std::string> commits;
  for (const auto& revision : range.revisions) commits.push_back(revision.commit);
  return repository.content_hashes(commits, pathspecs);
}

std::vector<double> touches(const bisect::Graph& graph, const std::vector<std::string>& contents) {
  std::vector<double> touched(graph.nodes.size());
  for (auto node = graph.good + 1; node <= graph.bad(); ++node) {
    const auto is_alike = [&](bisect::NodeId parent) { return contents[parent] == contents[node]; };
    touched[node] = std::ranges::none_of(graph.nodes[node].parents, is_alike) ? 1 : 0;
  }
  return touched;
}

}  // namespace culprit::investigate

// Which nodes of a range change some files.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/search.hpp"

namespace culprit::investigate {

// Beyond this many commits, reading each one's tree takes longer than the little that it saves.
inline constexpr std::size_t most_commits_to_read = 20'000;

// Pathspecs: for these very files, for all but prose and pictures, and for those that set a build's flags.
[[nodiscard]] std::vector<std::string> just(const std::set<std::string>& files);
[[nodiscard]] std::vector<std::string> all_but_prose();
[[nodiscard]] std::vector<std::string> build_files();

// For each node, a hash of the files that the pathspecs select.
[[nodiscard]] std::vector<std::string> contents_along(const git::Repository& repository,
                                                      const engine::Range& range,
                                                      const std::vector<std::string>& pathspecs);

// For each node, 1 if it lies in the range and its content is unlike that of each of its parents, and else 0.
[[nodiscard]] std::vector<double> touches(const bisect::Graph& graph,
                                          const std::vector<std::string>& contents);

}  // namespace culprit::investigate

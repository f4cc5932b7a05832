// From two ends in a repository to the graph that the search walks.
#pragma once

#include <string>
#include <vector>

#include "bisect/graph.hpp"
#include "jobs/workspace.hpp"

namespace culprit::jobs {

// What narrows a bisection, as for `git bisect`.
struct Scope {
  bool first_parent = false;
  std::vector<std::string> skipped;  // commits
  std::vector<std::string> paths;
};

struct Range {
  bisect::Graph graph;
  std::vector<report::Revision> revisions;  // by node
  std::vector<long> positions;              // by node: its place among the commits from 1, or 0 outside them
  long commits = 0;                         // in good..bad, also those that build.paths rules out
  bool ends_alike = false;                  // build.paths is the same at both ends, so there is no graph
  bool along_toolchains = false;            // its revisions are one commit, and it counts toolchains
};

// Throws if the ends are one commit, share no history, or are the wrong way round.
void check_ends(const Workspace& workspace, const report::Revision& good, const report::Revision& bad);

// Throws if build.paths looks mistyped, which would make revisions that differ one build.
void check_build_paths(const Workspace& workspace, const std::vector<report::Revision>& ends);

// Every commit of good..bad, in any repository.
[[nodiscard]] Range whole_range(const git::Repository& repository, const report::Revision& good,
                                const report::Revision& bad, const Scope& scope);

// Every revision has the bad end's toolchain, but for the good end itself.
[[nodiscard]] Range range_between(const Workspace& workspace, const report::Revision& good,
                                  const report::Revision& bad, const Scope& scope);

}  // namespace culprit::jobs

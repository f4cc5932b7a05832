// From two ends in a repository to the graph that the search walks.
#pragma once

#include <string>
#include <vector>

#include "engine/search.hpp"

namespace culprit::investigate {

// What narrows a bisection, as for `git bisect`.
struct Scope {
  bool first_parent = false;
  std::vector<std::string> skipped;  // commits
  std::vector<std::string> paths;
};

// Throws if the ends are one commit, share no history, or are the wrong way round.
void check_ends(const engine::Workspace& workspace, const Revision& good, const Revision& bad);

// Every commit of good..bad, in any repository.
[[nodiscard]] engine::Range whole_range(const git::Repository& repository, const Revision& good,
                                        const Revision& bad, const Scope& scope);

// Every revision has the bad end's toolchain, but for the good end itself.
[[nodiscard]] engine::Range range_between(const engine::Workspace& workspace, const Revision& good,
                                          const Revision& bad, const Scope& scope);

}  // namespace culprit::investigate

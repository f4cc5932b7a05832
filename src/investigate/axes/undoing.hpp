// What git shows of a change that was taken back. It says where to measure, and decides nothing.
#pragma once

#include <string>
#include <vector>

#include "git/repository.hpp"

namespace culprit::investigate {

// The commits of since..head that look as if they undo `commit`, oldest first: they say that they revert it,
// or reverse what it did to a file, or take out lines of it that come back later. `since` must have `commit`.
[[nodiscard]] std::vector<std::string> undoings_of(const git::Repository& repository,
                                                   const std::string& commit, const std::string& since,
                                                   const std::string& head);

struct UndoneLanding {
  std::string landing;
  std::string undoing;
};

// The earlier landings of the change that `commit` makes, after `since`, oldest first.
[[nodiscard]] std::vector<UndoneLanding> earlier_landings(const git::Repository& repository,
                                                          const std::string& commit,
                                                          const std::string& since);

}  // namespace culprit::investigate

// The axis of the library's own commits.
#pragma once

#include <string>
#include <vector>

#include "investigate/axes/commit_range.hpp"
#include "investigate/axis.hpp"

namespace culprit::investigate {

// The library's commits between two ends.
struct CommitSearch {
  std::string stage;
  std::string title;
  Revision good;
  Revision bad;
  Scope scope;
  engine::BrokenEnds broken_ends = engine::BrokenEnds::fail_job;
};

// Some commits of a repository as a finding names them. What pages show of a single one is kept for them.
[[nodiscard]] AmongCommits among_commits(db::Database& database, const git::Repository& repository,
                                         std::vector<std::string> suspects);

// One search, of `range` if that is known already.
[[nodiscard]] engine::Searched search_commits_once(const Investigation& investigation,
                                                   const CommitSearch& search,
                                                   const engine::Range* range = nullptr);

// That, and the further ones that git's history calls for: after a culprit was undone, and on the good end's
// branch.
[[nodiscard]] engine::Searched search_commits(const Investigation& investigation, const CommitSearch& search,
                                              const engine::Range* range = nullptr);

// Where git shows that a culprit was undone before the bad end, measures that, and searches on from there. A
// culprit that was wholly undone becomes a caveat. `older` are culprits that the good end has: if one is
// undone in the range, both its undoing and what the search finds after that are findings.
void search_relandings(const Investigation& investigation, const CommitSearch& search,
                       engine::Searched& searched, const std::vector<Finding>& older = {});

}  // namespace culprit::investigate

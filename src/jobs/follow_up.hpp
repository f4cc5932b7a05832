// What a bisection goes on to do once it has searched good..bad.
#pragma once

#include <string>
#include <vector>

#include "jobs/search_range.hpp"

namespace culprit::jobs {

// Where git shows that a culprit was undone before the bad end, measures that, and searches on from there. A
// culprit that was wholly undone becomes a caveat. `older` are culprits that the good end has: if one is
// undone in the range, both its undoing and what the search finds after that are findings.
void search_relandings(Job& job, const std::string& stage, const report::Revision& good,
                       const report::Revision& bad, const Scope& scope, Searched& searched,
                       const std::vector<report::Finding>& older = {});

// Those of a search on a few cases, to which a workload that has none of them looks broken.
[[nodiscard]] std::vector<std::string> caveats_under_focus(const Searched& searched);

// Where the good end lies on a branch of its own and part of the change is unexplained, searches that branch:
// it may have a speed-up that the bad end never got.
void search_good_branch(Job& job, const report::Revision& good, const report::Revision& bad,
                        const Scope& scope, Searched& searched);

// For each culprit that moves submodules, finds whether one of them matters, and the commit in there.
void enter_submodules(Job& job, const std::string& toolchain, Searched& searched);

// Adds a caveat for each culprit that the config builds differently from its parent, which may be the cause.
void note_remedies(Workspace& workspace, const std::string& toolchain, report::BisectResult& result);

}  // namespace culprit::jobs

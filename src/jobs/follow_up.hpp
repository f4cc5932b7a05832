// What a bisection goes on to do once it has searched good..bad.
#pragma once

#include "jobs/search_range.hpp"

namespace culprit::jobs {

// Where the good end lies on a branch of its own and part of the change is unexplained, searches that branch:
// it may have a speed-up that the bad end never got.
void search_good_branch(Job& job, const report::Revision& good, const report::Revision& bad,
                        const Scope& scope, Searched& searched);

// For each culprit that moves submodules, finds whether one of them matters, and the commit in there.
void enter_submodules(Job& job, const std::string& toolchain, Searched& searched);

// Adds a caveat for each culprit that the config builds differently from its parent, which may be the cause.
void note_remedies(Workspace& workspace, const std::string& toolchain, report::BisectResult& result);

}  // namespace culprit::jobs

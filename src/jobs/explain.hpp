#pragma once

#include <string>

#include "jobs/job.hpp"
#include "report/explain.hpp"

namespace culprit::jobs {

// Compares two revisions, and says what differs on the GPU.
[[nodiscard]] report::ExplainResult run_explain(Workspace& workspace, const std::string& before,
                                                const std::string& after);

// The last stage of a bisection: explains each finding and tries a regression's revert on the bad end, as far
// as the config asks for that. It adds to the findings and the caveats, and never changes the verdict.
void explain_findings(Job& job, const report::Revision& bad, std::vector<report::Finding>& findings,
                      std::vector<std::string>& caveats);

}  // namespace culprit::jobs

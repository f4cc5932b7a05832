#pragma once

#include <string>

#include "jobs/job.hpp"
#include "report/revision_table.hpp"

namespace culprit::jobs {

struct CompareRequest {
  std::string before;
  std::string after;
  bool from_merge_base = false;  // compare with where `after` parted from `before`
};

// Whether `after` is slower than `before`.
[[nodiscard]] report::CompareResult run_compare(Workspace& workspace, const CompareRequest& request);

// Each revision against the first, in one table.
[[nodiscard]] report::RevisionTable run_compare_many(Workspace& workspace,
                                                     const std::vector<std::string>& names);

struct Comparisons {
  std::vector<report::CompareResult> results;  // one for each revision after the first
  bool finished = true;                        // false if the budget ended it
};

// One stage of a job: measures revisions side by side, and compares each with the first.
// A broken one fails the job.
[[nodiscard]] Comparisons compare_revisions(Job& job, const std::string& stage,
                                            const std::vector<report::Revision>& revisions);

// A stage that a job can do without: compares these cases, or gives nothing if a revision is broken.
[[nodiscard]] std::optional<report::CompareResult> try_comparison(
    Job& job, const std::string& stage, const report::Revision& before, const report::Revision& after,
    const std::vector<report::CaseChange>& cases);

}  // namespace culprit::jobs

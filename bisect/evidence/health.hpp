// Whether two revisions can be compared at all.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bisect/conclusion.hpp"
#include "bisect/evidence/job_records.hpp"

namespace culprit::bisect {

// Whether each has had the two runs, not counting crashes, that show which cases it reports.
[[nodiscard]] bool acquainted(const JobRecords& records, BuildId before, BuildId after, WorkloadId workload);

// Why the workload cannot compare them, if that is certain.
[[nodiscard]] std::optional<BrokenEnd> fault_of(const JobRecords& records, BuildId before, BuildId after,
                                                WorkloadId workload);

// Why no workload can compare them, if that is certain.
[[nodiscard]] std::optional<BrokenEnd> broken_end(const JobRecords& records, BuildId before, BuildId after);

[[nodiscard]] bool reports(const JobRecords& records, NodeId node, CaseId id);

// Cases that only one of them has, workloads that cannot compare them, and builds that crash.
[[nodiscard]] std::vector<NodeCaveat> health_caveats(const JobRecords& records, BuildId before,
                                                     BuildId after);

// Adds `caveat`, unless it names nothing.
void add_caveat(std::vector<NodeCaveat>& caveats, NodeCaveat caveat);

}  // namespace culprit::bisect

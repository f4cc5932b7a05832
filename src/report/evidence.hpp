#pragma once

#include "model/jobs.hpp"
#include "report/document.hpp"
#include "wording/job_result.hpp"

namespace culprit::report {

// What a job built, and how the cases that its result is about ran there.
void add_evidence(Document& document, const JobRecord& record, const JobResult& result);

}  // namespace culprit::report

// The errors for a revision without which a job cannot go on.
#pragma once

#include "base/error.hpp"
#include "lab/lab.hpp"
#include "report/results.hpp"

namespace culprit::jobs {

[[nodiscard]] Error describe_failure(const report::Revision& revision, const lab::Build& build);

[[nodiscard]] Error describe_failure(const report::Revision& revision, const config::Workload& workload,
                                     const lab::Run& run, const lab::Machine& machine);

// The same for what has worked earlier in the job, so that the fault lies with the machine.
[[nodiscard]] Error describe_relapse(const lab::Build& build);
[[nodiscard]] Error describe_relapse(const lab::Revision& revision, const config::Workload& workload,
                                     const lab::Run& run);

// Throws if a workload needs a GPU and the machine shows none.
void require_gpu(const config::Config& config, const lab::Machine& machine);

}  // namespace culprit::jobs

#pragma once

#include <string>

#include "bisect/graph.hpp"
#include "jobs/job.hpp"
#include "jobs/range.hpp"

namespace culprit::jobs {

// The range's graph, with priors from the files that each commit touches and from stored timings.
// They say where to look first and never decide: no commit gets zero.
[[nodiscard]] bisect::Graph with_priors(Job& job, const std::string& stage, const Range& range);

}  // namespace culprit::jobs

#pragma once

#include <string>

#include "bisect/conclusion.hpp"
#include "jobs/job.hpp"
#include "jobs/range.hpp"

namespace culprit::jobs {

struct Searched {
  report::BisectResult result;  // without what belongs to the whole job: its number, cost and ends
  bisect::Conclusion conclusion;
  bool finished = true;  // false if the budget ended it
};

// One stage of a job: searches a range, and says how it goes. A broken end fails the job.
[[nodiscard]] Searched search_range(Job& job, const std::string& stage, const Range& range);

}  // namespace culprit::jobs

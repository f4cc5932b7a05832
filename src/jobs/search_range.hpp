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

// An end that the user did not name may be broken without spoiling the job: the conclusion then says so.
enum class BrokenEnds { fail_job, give_up };

// One stage of a job: searches a range, and says how it goes.
[[nodiscard]] Searched search_range(Job& job, const std::string& stage, const Range& range,
                                    BrokenEnds broken_ends = BrokenEnds::fail_job);

}  // namespace culprit::jobs

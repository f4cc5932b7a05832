#pragma once

#include <span>
#include <vector>

#include "report/job_record.hpp"
#include "web/source.hpp"

namespace culprit::web {

// For revisions.html: all that a job built, with a column for each of the first few `cases`, or else for
// the first few that it ran. `measured` orders the toolchains of a commit. Null if it built nothing.
[[nodiscard]] View revisions_view(const Source& source, const JobRecord& record,
                                  const std::vector<Finding>& findings, const Changes& cases,
                                  std::span<const Point> measured);

}  // namespace culprit::web

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/jobs.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const JobList& list);
void draw(Page& page, const QueuedJob& queued);

}  // namespace culprit::report

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/jobs.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const JobRecord& record);

}  // namespace culprit::report

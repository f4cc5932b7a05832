// What `culprit report` and `culprit serve` answer.
#pragma once

#include <string>

#include "model/upkeep.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const WrittenPages& pages);
void draw(Page& page, const ServedPages& pages);

}  // namespace culprit::report

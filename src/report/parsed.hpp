#pragma once

#include <string>
#include <vector>

#include "model/upkeep.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const ParseResult& result);

}  // namespace culprit::report

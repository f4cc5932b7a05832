#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/upkeep.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const CacheReport& cache);

}  // namespace culprit::report

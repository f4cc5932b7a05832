// What the nightly tracks and tells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/alerts.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const AlertList& list);

}  // namespace culprit::report

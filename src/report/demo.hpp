// What `culprit demo` planted, and whether the bisection found it.
#pragma once

#include <string>
#include <vector>

#include "model/demo.hpp"
#include "report/page.hpp"

namespace culprit::report {

// What is planted, as the demo says it before it bisects.
void draw_planted(Page& page, const DemoSample& sample);

void draw(Page& page, const DemoSample& sample);
void draw(Page& page, const DemoResult& result);

}  // namespace culprit::report

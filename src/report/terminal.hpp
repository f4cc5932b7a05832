// Results as a person reads them on a terminal: the answer first.
#pragma once

#include <string>
#include <vector>

#include "model/results.hpp"
#include "report/page.hpp"

namespace culprit::report {

void draw(Page& page, const BisectResult& result);
void draw(Page& page, const CompareResult& result);
void draw(Page& page, const RunResult& result);

void draw_error(Page& page, const std::string& message, const std::string& hint);

// The parts that other results share.
[[nodiscard]] Tone tone_of(Verdict verdict);
void draw_cases(Page& page, const Changes& cases, const std::string& before, const std::string& after);
void draw_finding(Page& page, const Finding& finding);
void draw_caveats(Page& page, const Caveats& caveats);
void draw_cost(Page& page, const Cost& cost, std::int64_t job);

}  // namespace culprit::report

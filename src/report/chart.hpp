#pragma once

#include <span>
#include <string>

#include "report/history.hpp"

namespace culprit::report {

// A dot for each point, in braille characters, over an axis that marks the series' breaks.
void draw_chart(Page& page, const HistorySeries& series);

// The same in one line of at most `width` blocks, each the median of its share of the points.
[[nodiscard]] std::string sparkline(std::span<const HistoryPoint> points, std::size_t width);

}  // namespace culprit::report

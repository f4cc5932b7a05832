#pragma once

#include <span>
#include <string>

#include "model/history.hpp"
#include "report/document.hpp"

namespace culprit::report {

// A dot for each point, in braille characters, over an axis that marks the series' breaks.
void add_chart(Document& document, const HistorySeries& series);

// The same in one line of at most `width` blocks, each the median of its share of the points.
[[nodiscard]] std::string sparkline(std::span<const HistoryPoint> points, std::size_t width);

}  // namespace culprit::report

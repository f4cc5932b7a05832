#include "report/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "report/history.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t chart_rows = 8;
constexpr std::size_t widest_chart = 64;
constexpr std::size_t columns_per_point = 6;  // at most

// A braille character has 2 by 4 dots, each a bit of its code.
constexpr std::size_t dots_across = 2, dots_down = 4;
constexpr std::array<std::array<unsigned, dots_across>, dots_down> dot_bits{
    {{1, 8}, {2, 16}, {4, 32}, {64, 128}}};

std::string braille(unsigned dots) {
  if (dots == 0) return " ";
  return {'\xe2', static_cast<char>(0xa0 + dots / 64), static_cast<char>(0x80 + dots % 64)};
}

// A range of values. It spans 4% at least, so that the noise of a flat series does not look like a cliff.
class Axis {
 public:
  Axis(double low, double high) {
    const double margin = std::max(0.0, 0.04 * std::abs(high) - (high - low)) / 2;
    low_ = low - margin;
    high_ = high + margin > low_ ? high + margin : low_ + 1;
  }

  // From 0 for the lowest value to `steps` - 1.
  [[nodiscard]] std::size_t step_of(double value, std::size_t steps) const {
    return static_cast<std::size_t>(
        std::lround((value - low_) / (high_ - low_) * static_cast<double>(steps - 1)));
  }
  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }

 private:
  double low_;
  double high_;
};

std::string end_label(const HistoryPoint& point) {
  return std::string(trim(commit_label(*point.commit) + " " + day_of(*point.commit)));
}

}  // namespace

void add_chart(Document& document, const HistorySeries& series) {
  const auto& points = series.points;
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &HistoryPoint::value);
  const Axis scale(lowest.value, highest.value);
  const auto top = format_value(scale.high(), series.unit), bottom = format_value(scale.low(), series.unit);
  const auto margin = std::max(display_width(top), display_width(bottom));
  const auto width = std::min(widest_chart, points.size() * columns_per_point);

  std::vector dots(chart_rows, std::vector<unsigned>(width));
  std::vector<bool> breaks(width);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto x = i * (width * dots_across - 1) / std::max<std::size_t>(points.size() - 1, 1);
    const auto y = chart_rows * dots_down - 1 - scale.step_of(points[i].value, chart_rows * dots_down);
    dots[y / dots_down][x / dots_across] |= dot_bits.at(y % dots_down).at(x % dots_across);
    if (!points[i].setup_change.empty()) breaks[x / dots_across] = true;
  }

  for (std::size_t row = 0; row < chart_rows; ++row) {
    const std::string label = row == 0 ? top : row + 1 == chart_rows ? bottom : "";
    std::string line = label + (label.empty() ? " │" : " ┤");
    for (const unsigned cell : dots[row]) line += braille(cell);
    document.line(line.substr(0, line.find_last_not_of(' ') + 1), Tone::plain,
                  2 + margin - display_width(label));
  }
  std::string axis = "└";
  for (const bool broken : breaks) axis += broken ? "┴" : "─";
  document.line(axis, Tone::plain, margin + 3);
  const auto first = end_label(points.front()), last = end_label(points.back());
  const auto used = display_width(first) + display_width(last);
  document.line(first + std::string(std::max(width, used + 2) - used, ' ') + last, Tone::faint, margin + 4);
}

std::string sparkline(std::span<const HistoryPoint> points, std::size_t width) {
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  width = std::min(width, points.size());
  std::vector<double> medians;
  for (std::size_t block = 0; block < width; ++block) {
    std::vector<double> values;
    for (auto i = block * points.size() / width; i < (block + 1) * points.size() / width; ++i) {
      values.push_back(points[i].value);
    }
    medians.push_back(median(std::move(values)));
  }
  const Axis scale(std::ranges::min(medians), std::ranges::max(medians));
  std::string line;
  for (const double value : medians) line += blocks.at(scale.step_of(value, blocks.size()));
  return line;
}

}  // namespace culprit::report

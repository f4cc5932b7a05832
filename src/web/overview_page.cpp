#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "history/selection.hpp"
#include "web/addresses.hpp"
#include "web/pages.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

constexpr std::size_t window = 100;  // points: what counts as recent

// The small chart's viewBox in overview.html.
constexpr double chart_width = 160;
constexpr double chart_height = 32;

struct Row {
  const db::Series* series = nullptr;
  Timeline timeline;
  std::optional<Mark> change;
  std::optional<double> noise;
};

// The median move from one point to the next, which a few steps do not disturb.
std::optional<double> noise_of(const std::vector<db::Point>& points) {
  std::vector<double> moves;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i - 1].value != 0) moves.push_back(std::abs(points[i].value / points[i - 1].value - 1));
  }
  return moves.size() < 3 ? std::nullopt : std::optional(median(std::move(moves)));
}

// Positive for a loss and negative for a gain, so that changes add up.
double loss_of(const Mark& mark) {
  constexpr double beyond_any = 1e6;  // a timeout, or a rise from zero
  const double size = mark.ratio > 0 ? std::abs(std::log(*mark.ratio)) : beyond_any;
  return mark.verdict == Verdict::slower ? size : -size;
}

// The largest finding or step that later ones have not mostly undone. The newest always qualifies.
std::optional<Mark> leading_change(const std::vector<Mark>& marks) {
  std::optional<Mark> leading;
  double since = 0;
  for (auto mark = marks.rbegin(); mark != marks.rend(); ++mark) {
    if (mark->kind == Mark::Kind::environment) continue;
    const double loss = loss_of(*mark);
    since += loss;
    if (!leading || (std::abs(loss) > std::abs(loss_of(*leading)) && since / loss > 0.5)) leading = *mark;
  }
  return leading;
}

std::vector<Row> rows_of(Timelines& timelines) {
  std::vector<Row> rows;
  for (const auto& series : timelines.series()) {
    if (!timelines.decides(series)) continue;
    Row row{&series, timelines.read(series, window)};
    if (row.timeline.points.empty()) continue;
    row.change = leading_change(row.timeline.marks);
    row.noise = noise_of(row.timeline.points);
    rows.push_back(std::move(row));
  }
  return rows;
}

double x_of(std::size_t point, std::size_t points) {
  return chart_width * static_cast<double>(point) / static_cast<double>(std::max<std::size_t>(points - 1, 1));
}

// The chart spans a tenth of the value at least, so that a steady case looks steady.
std::string line_of(const std::vector<db::Point>& points) {
  const auto [low, high] = std::ranges::minmax(points, {}, &db::Point::value);
  const double middle = std::midpoint(low.value, high.value);
  const double span = std::max({high.value - low.value, std::abs(middle) / 10, 1e-300});
  if (points.size() == 1) return fmt::format("{0},{1} {0},{1}", chart_width, chart_height / 2);
  std::string line;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double y = chart_height * (0.5 - 0.85 * (points[i].value - middle) / span);
    fmt::format_to(std::back_inserter(line), "{:.1f},{:.1f} ", x_of(i, points.size()), y);
  }
  return line;
}

// The slower ones, then the faster ones, each by size; then the rest.
auto worst_first(const Row& row) {
  const double loss = row.change ? loss_of(*row.change) : 0;
  return std::tuple(!row.change, loss < 0, -std::abs(loss));
}

long newest_first(const Row& row) {
  return row.change ? -static_cast<long>(row.timeline.points[row.change->point].commit) : 1;
}

// For each row, its place in the order of `key`.
std::vector<std::size_t> places_by(const std::vector<Row>& rows, const auto& key) {
  std::vector<std::size_t> order(rows.size()), places(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return key(rows[row]); });
  for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  return places;
}

View change_view(const Row& row, const Timelines& timelines) {
  const auto& points = row.timeline.points;
  if (!row.change) {
    const double first = points.front().value;
    const auto drift = first != 0 && points.size() > 1 ? format_ratio(points.back().value / first) : "";
    return {{"tone", "same"},
            {"change", drift},
            {"since", points.size() > 1 ? "first to last; no step found" : "one point"},
            {"marker", false}};
  }
  const auto& commit = timelines.commit_of(points[row.change->point]);
  const long suspects = row.change->suspects;
  const auto since = suspects > 1 ? fmt::format("one of {} commits up to {}", suspects, commit_name(commit))
                                  : dotted({commit_name(commit), day_text(commit.time),
                                            row.change->job ? "confirmed" : "unconfirmed"});
  return {{"tone", tone_of(*row.change)},
          {"change", change_text(*row.change, *row.series)},
          {"since", since},
          {"marker", fmt::format("{:.1f}", x_of(row.change->point, points.size()))}};
}

}  // namespace

std::string overview_page(const Source& source, Timelines& timelines) {
  auto rows = rows_of(timelines);
  std::ranges::stable_sort(rows, {}, worst_first);
  const auto by_recency = places_by(rows, newest_first);
  const auto by_name = places_by(rows, [](const Row& row) { return row.series; });
  const auto by_noise = places_by(rows, [](const Row& row) { return -row.noise.value_or(-1); });
  std::set<std::string> testbeds, workloads;
  for (const auto& row : rows) {
    testbeds.insert(history::label_of(row.series->testbed));
    workloads.insert(row.series->workload);
  }

  auto cases = View::array();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto& [series, timeline, change, noise] = rows[i];
    const auto testbed = history::label_of(series->testbed);
    auto& view = cases.emplace_back(change_view(rows[i], timelines));
    view.update({{"label", case_label(series->case_name, series->metric)},
                 {"address", case_address(*series)},
                 {"testbed", testbed},
                 {"where",
                  dotted({workloads.size() > 1 ? series->workload : "", testbeds.size() > 1 ? testbed : ""})},
                 {"line", line_of(timeline.points)},
                 {"latest", format_value(timeline.points.back().value, series->unit)},
                 {"noise", noise ? fmt::format("{:.1f}%", 100 * *noise) : ""},
                 {"by_change", i},
                 {"by_recency", by_recency[i]},
                 {"by_name", by_name[i]},
                 {"by_noise", by_noise[i]}});
  }
  auto view = status_view(source);
  view.update({{"has_cases", !rows.empty()},
               {"case_count", rows.size()},
               {"window", window},
               {"testbeds", testbeds}});
  view["cases"] = std::move(cases);
  return render("overview", view, {source.medium, overview_address, "Overview"});
}

}  // namespace culprit::web

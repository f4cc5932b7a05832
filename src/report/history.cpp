#include "report/history.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include <fmt/core.h>

#include "base/csv_text.hpp"
#include "base/text.hpp"
#include "report/chart.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t most_charted_cases = 3;
constexpr std::size_t listed_commits = 12;
constexpr std::size_t listed_breaks = 5;
constexpr std::size_t sparkline_width = 20;

// One metric of one case, on each of its testbeds.
using Group = std::span<const HistorySeries>;

std::vector<Group> by_case(const std::vector<HistorySeries>& all) {
  const auto key = [](const SeriesName& series) {
    return std::tie(series.name, series.metric, series.unit, series.workload);
  };
  std::vector<Group> groups;
  for (auto first = all.begin(); first != all.end();) {
    const auto last =
        std::find_if(first, all.end(), [&](const auto& series) { return key(series) != key(*first); });
    groups.emplace_back(first, last);
    first = last;
  }
  return groups;
}

std::string ratio_text(double before, double after) {
  return before > 0 && after >= 0 ? format_ratio(after / before) : "";
}

void draw_breaks(Page& page, const HistorySeries& series) {
  std::vector<std::string> breaks;
  for (const auto& point : series.points) {
    if (!point.setup_change.empty())
      breaks.push_back(commit_label(*point.commit) + ": " + point.setup_change);
  }
  const auto hidden = breaks.size() - std::min(breaks.size(), listed_breaks);
  if (hidden > 0) page.line("┴ " + count_of(static_cast<long>(hidden), "earlier break"), Tone::doubtful, 2);
  for (const auto& text : std::span(breaks).subspan(hidden))
    page.paragraph("┴ break at " + text, Tone::doubtful, 2, 2);
}

void draw_latest_points(Page& page, const HistorySeries& series) {
  constexpr std::size_t subject_width = 28;
  std::vector<Row> rows{{{"commit", Tone::faint},
                         {"date", Tone::faint},
                         {"value", Tone::faint},
                         {"change", Tone::faint},
                         {"runs", Tone::faint}}};
  const auto& points = series.points;
  for (auto i = points.size() - std::min(points.size(), listed_commits); i < points.size(); ++i) {
    const auto& point = points[i];
    const auto change = !point.setup_change.empty() ? "break"
                        : i == 0                    ? ""
                                                    : ratio_text(points[i - 1].value, point.value);
    rows.push_back({{commit_label(*point.commit)},
                    {day_of(*point.commit)},
                    {format_value(point.value, series.unit)},
                    {change},
                    {std::to_string(point.runs)},
                    {shorten(printable(point.commit->subject), subject_width)}});
  }
  page.table(rows, "llrrrl");
}

// A column for each testbed, and how each further one compares with the first.
void draw_side_by_side(Page& page, Group group) {
  std::map<std::size_t, std::vector<const HistoryPoint*>> commits;
  Row heading{{"commit", Tone::faint}};
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const auto& point : group[i].points) {
      commits.try_emplace(point.commit->position, group.size()).first->second[i] = &point;
    }
    heading.push_back({fmt::format("testbed {}", i + 1), Tone::faint});
    if (i > 0) heading.push_back({fmt::format("{} vs 1", i + 1), Tone::faint});
  }
  while (commits.size() > listed_commits) commits.erase(commits.begin());

  std::vector<Row> rows{heading};
  for (const auto& [position, points] : commits) {
    const auto* any = *std::ranges::find_if(points, [](const auto* point) { return point != nullptr; });
    Row& row = rows.emplace_back(Row{{commit_label(*any->commit)}});
    for (std::size_t i = 0; i < points.size(); ++i) {
      row.push_back({points[i] ? format_value(points[i]->value, group[i].unit) : "-"});
      if (i > 0)
        row.push_back({points[0] && points[i] ? ratio_text(points[0]->value, points[i]->value) : ""});
    }
  }
  page.table(rows, "l" + std::string(heading.size() - 1, 'r'));
}

void draw_case(Page& page, Group group) {
  page.gap();
  page.paragraph(fmt::format("{} ({} is better), in {}", case_label(group[0].name, group[0].metric),
                             group[0].better, group[0].workload),
                 Tone::strong);
  for (const auto& series : group) {
    const auto number = group.size() > 1 ? fmt::format(" {}", &series - group.data() + 1) : "";
    page.paragraph(fmt::format("{}, testbed{}: {}", count_of(std::ssize(series.points), "point"), number,
                               series.testbed),
                   Tone::faint);
    page.gap();
    if (series.points.size() > 1) draw_chart(page, series);
    draw_breaks(page, series);
    page.gap();
  }
  group.size() > 1 ? draw_side_by_side(page, group) : draw_latest_points(page, group[0]);
}

void draw_overview(Page& page, const std::vector<HistorySeries>& all) {
  const SeriesLabels label(all);
  std::vector<Row> rows{
      {{"case", Tone::faint}, {"history", Tone::faint}, {"latest", Tone::faint}, {"vs first", Tone::faint}}};
  for (const auto& series : all) {
    const auto& points = series.points;
    const bool broken =
        std::ranges::any_of(points, [](const auto& point) { return !point.setup_change.empty(); });
    rows.push_back({{label(series)},
                    {sparkline(points, sparkline_width)},
                    {format_value(points.back().value, series.unit)},
                    {broken               ? "break"
                     : points.size() == 1 ? ""
                                          : ratio_text(points.front().value, points.back().value)}});
  }
  page.table(rows, "llrr", 0);
  page.gap();
  page.line("Chart one with culprit history CASE. Find the steps with culprit changes.", Tone::faint);
}

}  // namespace

// An imported commit may be any name, such as a tag's.
std::string commit_label(const HistoryCommit& commit) {
  const bool is_hash = commit.hash.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash && commit.hash.size() > 12 ? short_hash(commit.hash) : commit.hash;
}

std::string day_of(const HistoryCommit& commit) {
  return commit.date ? commit.date->substr(0, commit.date->find('T')) : "";
}

void draw_empty_history(Page& page) {
  page.line("The history is empty.", Tone::strong);
  page.line("Fill it with culprit run OLD..NEW, or with culprit import FILE.");
}

std::string SeriesLabels::operator()(const SeriesName& series) const {
  // A number without a unit has no metric worth naming, and "Copy - allocs/op" names its own.
  const bool is_plain = series.metric == "value" || series.name.ends_with(" " + series.metric);
  const auto name = is_plain ? series.name : case_label(series.name, series.metric);
  return (with_workload_ ? series.workload + ": " : "") + name +
         (with_testbed_ ? " on " + series.testbed : "");
}

void draw(Page& page, const HistoryResult& result) {
  if (result.series.empty()) return draw_empty_history(page);
  const auto groups = by_case(result.series);
  if (groups.size() > most_charted_cases && groups.front()[0].name != groups.back()[0].name) {
    return draw_overview(page, result.series);
  }
  for (const Group group : groups) draw_case(page, group);
  if (std::ranges::any_of(result.series,
                          [](const auto& series) { return series.points.size() > listed_commits; })) {
    page.gap();
    page.line("These are the latest. --csv lists them all, and --range OLD..NEW picks some.", Tone::faint);
  }
}

void write_csv(const HistoryResult& result, const Sink& sink) {
  sink("commit,date,case,metric,value,unit,low,high,runs,better,workload,testbed,break\n");
  for (const auto& series : result.series) {
    std::string rows;
    for (const auto& point : series.points) {
      rows +=
          fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_cell(point.commit->hash),
                      point.commit->date.value_or(""), csv_cell(series.name), csv_cell(series.metric),
                      point.value, csv_cell(series.unit), point.low, point.high, point.runs, series.better,
                      csv_cell(series.workload), csv_cell(series.testbed), csv_cell(point.setup_change));
    }
    sink(rows);
  }
}

}  // namespace culprit::report

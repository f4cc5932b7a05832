#include "report/history.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/csv_text.hpp"
#include "base/text.hpp"
#include "report/chart.hpp"
#include "report/results.hpp"
#include "wording/json.hpp"
#include "wording/json_codec.hpp"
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

void add_breaks(Document& document, const HistorySeries& series) {
  std::vector<std::string> breaks;
  for (const auto& point : series.points) {
    if (!point.setup_change.empty())
      breaks.push_back(commit_label(*point.commit) + ": " + point.setup_change);
  }
  const auto hidden = breaks.size() - std::min(breaks.size(), listed_breaks);
  if (hidden > 0)
    document.line("┴ " + count_of(static_cast<long>(hidden), "earlier break"), Tone::doubtful, 2);
  for (const auto& text : std::span(breaks).subspan(hidden))
    document.paragraph("┴ break at " + text, Tone::doubtful, 2, 2);
}

void add_latest_points(Document& document, const HistorySeries& series) {
  constexpr std::size_t subject_width = 28;
  Table table{{{"commit", Column::commits},
               {"date", Column::words},
               {"value"},
               {"change"},
               {"runs"},
               {"", Column::words, true, subject_width}}};
  const auto& points = series.points;
  for (auto i = points.size() - std::min(points.size(), listed_commits); i < points.size(); ++i) {
    const auto& point = points[i];
    const auto change = !point.setup_change.empty() ? "break"
                        : i == 0                    ? ""
                                                    : ratio_text(points[i - 1].value, point.value);
    table.rows.push_back({{commit_label(*point.commit)},
                          {day_of(*point.commit)},
                          {format_value(point.value, series.unit)},
                          {change},
                          {std::to_string(point.runs)},
                          {point.commit->subject}});
  }
  document.add(std::move(table));
}

// A column for each testbed, and how each further one compares with the first.
void add_side_by_side(Document& document, Group group) {
  std::map<std::size_t, std::vector<const HistoryPoint*>> commits;
  Table table{.columns = {Column{"commit", Column::commits}}};
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (const auto& point : group[i].points) {
      commits.try_emplace(point.commit->position, group.size()).first->second[i] = &point;
    }
    table.columns.push_back({fmt::format("testbed {}", i + 1)});
    if (i > 0) table.columns.push_back({fmt::format("{} vs 1", i + 1)});
  }
  while (commits.size() > listed_commits) commits.erase(commits.begin());

  for (const auto& [position, points] : commits) {
    const auto* any = *std::ranges::find_if(points, [](const auto* point) { return point != nullptr; });
    Row& row = table.rows.emplace_back(Row{{commit_label(*any->commit)}});
    for (std::size_t i = 0; i < points.size(); ++i) {
      row.push_back({points[i] ? format_value(points[i]->value, group[i].unit) : "-"});
      if (i > 0)
        row.push_back({points[0] && points[i] ? ratio_text(points[0]->value, points[i]->value) : ""});
    }
  }
  document.add(std::move(table));
}

void add_case(Document& document, Group group) {
  document.gap();
  document.paragraph(fmt::format("{} ({} is better), in {}", case_label(group[0].name, group[0].metric),
                                 group[0].better, group[0].workload),
                     Tone::strong);
  for (const auto& series : group) {
    const auto number = group.size() > 1 ? fmt::format(" {}", &series - group.data() + 1) : "";
    document.paragraph(fmt::format("{}, testbed{}: {}", count_of(std::ssize(series.points), "point"), number,
                                   series.testbed),
                       Tone::faint);
    document.gap();
    if (series.points.size() > 1) add_chart(document, series);
    add_breaks(document, series);
    document.gap();
  }
  group.size() > 1 ? add_side_by_side(document, group) : add_latest_points(document, group[0]);
}

Document overview_of(const std::vector<HistorySeries>& all) {
  const SeriesLabels label(all);
  Table table{.columns = {{"case", Column::names}, {"history", Column::words}, {"latest"}, {"vs first"}},
              .indent = 0};
  for (const auto& series : all) {
    const auto& points = series.points;
    const bool broken =
        std::ranges::any_of(points, [](const auto& point) { return !point.setup_change.empty(); });
    table.rows.push_back({{label(series)},
                          {sparkline(points, sparkline_width)},
                          {format_value(points.back().value, series.unit)},
                          {broken               ? "break"
                           : points.size() == 1 ? ""
                                                : ratio_text(points.front().value, points.back().value)}});
  }
  Document document;
  document.add(std::move(table));
  document.gap();
  document.line("Chart one with culprit history CASE. Find the steps with culprit changes.", Tone::faint);
  return document;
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

std::string SeriesLabels::operator()(const SeriesName& series) const {
  // A number without a unit has no metric worth naming, and "Copy - allocs/op" names its own.
  const bool is_plain = series.metric == "value" || series.name.ends_with(" " + series.metric);
  const auto name = is_plain ? series.name : case_label(series.name, series.metric);
  return (with_workload_ ? series.workload + ": " : "") + name +
         (with_testbed_ ? " on " + series.testbed : "");
}

// Charts of a few cases, or one line for each of many.
Document document_of(const HistoryResult& result) {
  if (result.series.empty()) {
    Document document("The history is empty.");
    document.line("Fill it with culprit run OLD..NEW, or with culprit import FILE.");
    return document;
  }
  const auto groups = by_case(result.series);
  if (groups.size() > most_charted_cases && groups.front()[0].name != groups.back()[0].name)
    return overview_of(result.series);
  Document document;
  for (const Group group : groups) add_case(document, group);
  if (std::ranges::any_of(result.series,
                          [](const auto& series) { return series.points.size() > listed_commits; })) {
    document.gap();
    document.line("These are the latest. --csv lists them all, and --range OLD..NEW picks some.",
                  Tone::faint);
  }
  return document;
}

void write_json(const HistoryResult& result, const Sink& sink) {
  const std::string frame = to_json(HistoryResult{});
  const auto list_end = frame.rfind(']');
  sink(frame.substr(0, list_end));
  const char* separator = "";
  for (const auto& series : result.series) sink(std::exchange(separator, ",") + dump(encode(series)));
  sink(frame.substr(list_end));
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

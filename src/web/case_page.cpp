#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "history/selection.hpp"
#include "history/sources.hpp"
#include "web/addresses.hpp"
#include "web/pages.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

constexpr std::size_t zoom_margin = 5;  // points on either side of a mark

const char* name_of(Mark::Kind kind) {
  constexpr std::array names{"finding", "step", "environment"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string bisect_options(const db::Series& series, bool decides) {
  return "--case " + shell_quote(series.case_name) +
         (decides ? "" : " --metric " + shell_quote(series.metric));
}

View chart_mark(const Mark& mark) {
  const bool is_environment = mark.kind == Mark::Kind::environment;
  return {{"point", mark.point},
          {"kind", name_of(mark.kind)},
          {"tone", is_environment ? "faint" : tone_of(mark)},
          {"label", is_environment ? shorten(printable(mark.note), 28)
                    : mark.ratio   ? format_ratio(*mark.ratio)
                                   : ""}};
}

// TimelineChart in scripts/timeline.js.
std::string chart_of(const Timelines& timelines, const db::Series& series, const Timeline& timeline) {
  const auto& points = timeline.points;
  const auto scale = scale_for(points.back().value, series.unit);
  const auto column = [&](double db::Point::*member) {
    return each(points, [&](const db::Point& point) { return charted(point.*member, scale); });
  };
  auto toolchains = View::object();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto& toolchain = timelines.setup_of(points[i]).toolchain;
    if (!toolchain.empty()) toolchains[std::to_string(i)] = printable(toolchain);
  }
  return script_json({{"unit", printable(scale.unit)},
                      {"commits", each(points, [](const db::Point& point) { return point.commit; })},
                      {"values", column(&db::Point::value)},
                      {"lows", column(&db::Point::low)},
                      {"highs", column(&db::Point::high)},
                      {"runs", each(points, [](const db::Point& point) { return point.runs; })},
                      {"marks", each(timeline.marks, chart_mark)},
                      {"toolchains", toolchains},
                      {"options", printable(bisect_options(series, timelines.decides(series)))}});
}

View mark_row(const Timelines& timelines, const db::Series& series, const std::vector<db::Point>& points,
              const Mark& mark) {
  const auto hash_at = [&](std::size_t point) {
    return url_encoded(printable(timelines.commit_of(points[point]).hash));
  };
  const auto& commit = timelines.commit_of(points[mark.point]);
  return {{"hash", commit_name(commit)},
          {"subject", commit.subject},
          {"date", day_text(commit.time)},
          {"tone", tone_of(mark)},
          {"change", change_text(mark, series)},
          {"note", mark.note},
          {"address", mark.job ? job_address(*mark.job) : ""},
          {"zoom", fmt::format("from={}&to={}", hash_at(mark.point - std::min(mark.point, zoom_margin)),
                               hash_at(std::min(mark.point + zoom_margin, points.size() - 1)))}};
}

// The case's other metrics here, and this metric on other testbeds.
View siblings_of(const db::Series& series, const std::vector<db::Series>& all) {
  auto list = View::array();
  for (const auto& other : all) {
    if (other.case_name != series.case_name || other.workload != series.workload || other.ids == series.ids)
      continue;
    const bool here = other.testbed == series.testbed;
    if (!here && other.metric != series.metric) continue;
    list.push_back(
        {{"name", here ? other.metric : history::label_of(other.testbed)}, {"address", case_address(other)}});
  }
  return list.empty() ? View() : View{{"list", list}};
}

}  // namespace

Asset commits_script(const Timelines& timelines) {
  const auto commits = each(timelines.commits(), [](const db::Commit& commit) {
    return View{{"hash", printable(commit.hash)},
                {"name", printable(commit_name(commit))},
                {"subject", printable(commit.subject)},
                {"author", printable(commit.author)},
                {"date", day_text(commit.time)}};
  });
  return {"assets/commits.js", "const culpritCommits = " + script_json(commits) + ";\n"};
}

std::string case_page(const Source& source, Timelines& timelines, const db::Series& series,
                      const Asset& commits) {
  const auto timeline = timelines.read(series);
  const auto& points = timeline.points;
  const auto label = case_label(series.case_name, series.metric);
  auto marks =
      each(timeline.marks, [&](const Mark& mark) { return mark_row(timelines, series, points, mark); });
  std::reverse(marks.begin(), marks.end());
  const View view{
      {"label", label},
      {"about", dotted({series.workload, series.metric,
                        series.better == Better::lower ? "lower is better" : "higher is better",
                        count_of(std::ssize(points), "point"), history::label_of(series.testbed)})},
      {"others", siblings_of(series, timelines.series())},
      {"trials", timeline.trials > 0 ? count_of(timeline.trials, "point") : ""},
      {"chart", points.empty() ? "" : chart_of(timelines, series, timeline)},
      {"latest", points.empty() ? "" : format_value(points.back().value, series.unit)},
      {"has_range", points.size() > 1},
      {"command", "culprit bisect GOOD BAD " + bisect_options(series, timelines.decides(series))},
      {"forge", history::kept_forge(source.database)},
      {"has_marks", !marks.empty()},
      {"marks", marks}};
  return render("case", view, {source.medium, case_address(series), label, &commits});
}

}  // namespace culprit::web

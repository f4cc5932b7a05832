#include "web/result_view.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "history/sources.hpp"
#include "report/explain.hpp"
#include "web/addresses.hpp"
#include "web/charts.hpp"
#include "web/diff_view.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

constexpr std::size_t most_unfolded = 8;  // cases that did not change
constexpr std::size_t most_charts = 4;

bool has_moved(const CaseChange& change) { return change.verdict != Verdict::same; }

bool has_bar(const CaseChange& change) {
  return change.ratio > 0 && change.interval && (*change.interval)[0] > 0;
}

// Places ratios on one logarithmic axis, which holds "no change" and every case's interval.
class IntervalAxis {
 public:
  explicit IntervalAxis(const Changes& cases) {
    for (const auto& change : cases) {
      if (!has_bar(change)) continue;
      low_ = std::min(low_, (*change.interval)[0]);
      high_ = std::max(high_, (*change.interval)[1]);
    }
  }

  [[nodiscard]] View bar(const CaseChange& change) const {
    if (!has_bar(change)) return {};
    const auto [low, high] = *change.interval;
    return {{"zero", css_percent(place(1))},
            {"left", css_percent(place(low))},
            {"width", css_percent(place(high) - place(low))},
            {"estimate", css_percent(place(*change.ratio))}};
  }

 private:
  [[nodiscard]] double place(double ratio) const { return std::log(ratio / low_) / std::log(high_ / low_); }

  double low_ = 0.98;
  double high_ = 1.02;
};

View without_nulls(const View& list) {
  auto kept = View::array();
  std::ranges::copy_if(list, std::back_inserter(kept), [](const View& item) { return !item.is_null(); });
  return kept;
}

View cause_view(const Cause& cause) {
  const auto figure = [](const std::vector<std::string>& cells) {
    return View{{"name", trim(cells[0])},
                {"is_part", cells[0].starts_with(' ')},
                {"before", cells[1]},
                {"after", cells[2]},
                {"change", cells[3]}};
  };
  const auto line = [](const SourceLine& one) {
    return View{{"gain", fmt::format("{:+}", one.after - one.before)},
                {"place", fmt::format("{}:{}", one.file, one.line)},
                {"text", one.text}};
  };
  const auto figures = each(report::evidence_rows(cause), figure);
  return {{"sentence", report::cause_text(cause)},
          {"has_figures", !figures.empty()},
          {"figures", figures},
          {"has_lines", !cause.lines.empty()},
          {"lines", each(cause.lines, line)},
          {"edits", cause.edits.empty() ? "" : report::edits_text(cause.edits)}};
}

}  // namespace

View explanations_view(const std::vector<Explanation>& explanations, const Changes& cases) {
  return each(explanations, [&](const Explanation& explanation) {
    const auto [claim, fast, slow] = report::framing_of(explanation, cases);
    return View{{"name", explanation.name},
                {"claim", claim},
                {"fast", fast},
                {"slow", slow},
                {"causes", each(explanation.causes, cause_view)},
                {"no_cause", explanation.causes.empty() ? report::no_cause_text : ""}};
  });
}

View figures_view(const std::vector<report::Row>& rows) {
  const auto cell_view = [](const report::Cell& cell) {
    constexpr std::array tones{"", "strong", "faint", "faster", "slower", "unsure"};
    return View{{"text", trim(cell.text)}, {"tone", tones.at(static_cast<std::size_t>(cell.tone))}};
  };
  const auto row_view = [&](const report::Row& row) {
    return View{{"first", cell_view(row.front())}, {"cells", each(std::span(row).subspan(1), cell_view)}};
  };
  return {{"head", row_view(rows.front())}, {"rows", each(std::span(rows).subspan(1), row_view)}};
}

ResultView::ResultView(const Source& source, const JobRecord& record)
    : source_(source), runs_(source.database, record) {
  if (source.medium == Medium::single_file) return;
  series_ = db::list_series(source.database);
  std::erase_if(series_,
                [testbed = runs_.testbed()](const auto& series) { return series.testbed != testbed; });
}

View ResultView::finding(const Finding& finding, std::span<const Point> measured) const {
  auto suspects = each(finding.details(), [&](const auto& commit) { return suspect(commit, ""); });
  const long unlisted = std::ssize(finding.suspects()) - std::ssize(finding.details());
  auto more = unlisted > 0 ? "And " + count_of(unlisted, "more suspect") : "";
  auto culprit = finding.commit();
  if (const auto* submodule = finding.as<InSubmodule>()) {
    for (const auto& commit : submodule->inside.details) suspects.push_back(suspect(commit, submodule->path));
    if (submodule->inside.culprit()) culprit = submodule->inside.culprit();
  }
  const auto [before, after] = report::column_headings(finding);
  return {{"has_suspects", !suspects.empty()},
          {"several", finding.details().size() > 1},
          {"suspects", suspects},
          {"more_suspects", more},
          {"revert", finding.revert ? report::revert_text(*finding.revert) : ""},
          {"charts", finding_charts(finding, measured)},
          {"tables", changes(finding.cases, before, after)},
          {"explanations", explanations_view(finding.explanations, finding.cases)},
          {"diff", culprit ? diff_view(*culprit, history::kept_source(source_.database, *culprit)) : View()}};
}

View ResultView::suspect(const CommitSummary& commit, const std::string& within) const {
  return {{"hash", short_hash(commit.commit)},
          {"url", history::kept_source(source_.database, commit.commit).url},
          {"subject", commit.subject},
          {"byline", dotted({within.empty() ? "" : "In the submodule " + within, commit.author, commit.date,
                             commit.files.empty() ? "" : files_text(commit.files)})}};
}

View ResultView::finding_charts(const Finding& finding, std::span<const Point> measured) const {
  const auto& change = finding.cases.front();
  auto pair = runs_.confirming(finding);
  for (auto& runs : pair) {
    const bool is_last = &runs == &pair.back();
    auto& revision = runs.revision;
    const auto* role =
        finding.commit() ? (is_last ? "culprit " : "parent ") : (is_last ? "after " : "before ");
    const bool by_toolchain = finding.suspects().empty() && !revision.toolchain.empty();
    revision = {.name = by_toolchain ? revision.toolchain : role + short_hash(revision.commit)};
  }
  const auto suspects = finding.suspects().empty() ? finding.toolchain_suspects() : finding.suspects();
  const auto label = finding.commit()       ? short_hash(*finding.commit())
                     : suspects.size() == 1 ? suspects.front()
                                            : count_of(std::ssize(suspects), "suspect");
  return without_nulls(View::array({range_chart(change, runs_.along_range(finding, measured), label),
                                    runs_chart(change, pair, "The fresh runs that confirmed it")}));
}

View ResultView::changes(const Changes& cases, const std::string& before, const std::string& after) const {
  const auto same = std::ranges::find_if_not(cases, has_moved);
  const bool folds = cases.end() - same > static_cast<long>(most_unfolded);
  auto tables = View::array();
  const auto add = [&](std::span<const CaseChange> some, const std::string& fold) {
    if (!some.empty())
      tables.push_back({{"fold", fold},
                        {"before_name", before},
                        {"after_name", after},
                        {"rows", change_rows(some, cases)}});
  };
  add({cases.begin(), folds ? same : cases.end()}, "");
  if (folds) add({same, cases.end()}, count_of(cases.end() - same, "case") + " within the threshold");
  return tables;
}

View ResultView::change_rows(std::span<const CaseChange> cases, const Changes& among) const {
  const IntervalAxis axis(among);
  return each(cases, [&](const CaseChange& change) {
    return View{{"label", case_label(change, among)},
                {"address", address_of(change)},
                {"before", level_text(change, change.before)},
                {"after", level_text(change, change.after)},
                {"change", change.ratio ? change_text(change) : ""},
                {"interval", interval_text(change)},
                {"bar", axis.bar(change)},
                {"verdict", name_of(change.verdict)},
                {"verdict_text", verdict_text(change)}};
  });
}

View ResultView::runs_charts(const Changes& cases, const Revision& before, const Revision& after) const {
  auto charts = View::array();
  for (const auto& change : cases) {
    if (charts.size() == most_charts || (!charts.empty() && !has_moved(change))) break;
    charts.push_back(
        runs_chart(change, runs_.side_by_side(change, before, after), case_label(change, cases)));
  }
  return without_nulls(charts);
}

View ResultView::range_charts(const CaseChange& change, std::span<const Point> measured) const {
  return without_nulls(View::array({range_chart(change, runs_.widest_search(change, measured), "")}));
}

std::string ResultView::address_of(const CaseChange& change) const {
  const auto series = std::ranges::find_if(series_, [&](const db::Series& one) {
    return std::tie(one.case_name, one.metric, one.workload, one.unit) ==
           std::tie(change.name, change.metric, change.workload, change.unit);
  });
  return series == series_.end() ? "" : case_address(*series);
}

}  // namespace culprit::web

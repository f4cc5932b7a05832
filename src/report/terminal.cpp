#include "report/terminal.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "report/explain.hpp"
#include "wording/caveats.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

constexpr std::size_t most_rows = 20;  // --json has them all
constexpr std::size_t subject_column = 11;

void draw_commit(Page& page, const CommitSummary& commit, bool in_full) {
  page.line(
      short_hash(commit.commit) + "  " + shorten(printable(commit.subject), page_width - subject_column),
      Tone::plain, 2);
  if (!in_full) return;
  const auto files = commit.files.empty() ? "" : ", " + files_text(commit.files);
  page.paragraph(commit.author + ", " + commit.date + files, Tone::faint, subject_column);
}

void draw_rest(Page& page, std::size_t shown, std::size_t all, const char* noun) {
  if (all > shown) page.line("and " + count_of(static_cast<long>(all - shown), noun), Tone::faint, 2);
}

void draw_creep(Page& page, const Creep& creep) {
  constexpr double bar_width = 40;
  page.gap();
  page.paragraph(case_label(creep.change.name, creep.change.metric) + " along the range:", Tone::plain, 2);
  double largest = 1e-9;
  const auto size = [](const Point& point) { return std::abs(point.ratio.value_or(1) - 1); };
  for (const auto& point : creep.profile) largest = std::max(largest, size(point));
  std::vector<Row> rows;
  for (const auto& point : creep.profile) {
    rows.push_back({{point_label(point)},
                    {format_ratio(point.ratio.value_or(1))},
                    {std::string(std::lround(bar_width * size(point) / largest), '#'), Tone::faint}});
  }
  page.table(rows, "lrl", 4);
}

void draw_levels(Page& page, const MeasuredRevision& revision) {
  page.gap();
  const auto name = revision_label({.commit = revision.commit, .toolchain = revision.toolchain});
  page.line(shorten(printable(name + "  " + revision.subject), page_width));
  if (!revision.built) page.line("does not build", Tone::bad, 2);
  std::vector<Row> rows;
  for (const auto& level : revision.cases) {
    if (rows.size() == most_rows) break;
    rows.push_back({{case_label(level.name, level.metric)}, {format_value(level.value, level.unit)}});
  }
  page.table(rows, "lr");
  draw_rest(page, rows.size(), revision.cases.size(), "more case");
}

}  // namespace

Tone tone_of(Verdict verdict) {
  constexpr std::array tones{Tone::plain, Tone::bad, Tone::good, Tone::doubtful};
  return tones.at(static_cast<std::size_t>(verdict));
}

void draw_cases(Page& page, const Changes& cases, const std::string& before, const std::string& after) {
  constexpr std::size_t widest_heading = 14;
  if (cases.empty()) return;
  const auto heading = [](const std::string& text) {
    return Cell{shorten(printable(text), widest_heading), Tone::faint};
  };
  std::vector<Row> rows{{{""}, heading(before), heading(after)}};
  for (const auto& change : cases) {
    if (rows.size() > most_rows) break;
    rows.push_back({{case_label(change, cases)},
                    {level_text(change, change.before)},
                    {level_text(change, change.after)},
                    {change_text(change), tone_of(change.verdict)},
                    {interval_text(change), Tone::faint},
                    {verdict_text(change), tone_of(change.verdict)}});
  }
  page.gap();
  page.table(rows, "lrrrll");
  draw_rest(page, rows.size() - 1, cases.size(), "more case");
}

void draw_finding(Page& page, const Finding& finding) {
  page.gap();
  for (const auto& commit : finding.details()) draw_commit(page, commit, finding.commit().has_value());
  draw_rest(page, finding.details().size(), finding.suspects().size(), "more suspect");
  if (const auto* submodule = finding.as<InSubmodule>();
      submodule != nullptr && !submodule->inside.details.empty()) {
    page.line("In " + submodule->path + ":", Tone::plain, 2);
    for (const auto& commit : submodule->inside.details)
      draw_commit(page, commit, submodule->inside.culprit().has_value());
  }
  const auto [before, after] = column_headings(finding);
  draw_cases(page, finding.cases, before, after);
  draw_explanations(page, finding.explanations, finding.cases);
  if (!finding.revert) return;
  page.gap();
  page.paragraph(revert_text(*finding.revert), Tone::plain, 2);
}

void draw_caveats(Page& page, const Caveats& caveats) {
  page.gap();
  for (const auto& caveat : sentences_of(caveats)) page.paragraph("Note: " + caveat, Tone::plain, 2, 6);
}

void draw_cost(Page& page, const Cost& cost, std::int64_t job) {
  page.gap();
  page.paragraph(itemised_cost(cost) + ".", Tone::faint, 2);
  page.line(fmt::format("Evidence: culprit show {}", job), Tone::faint, 2);
}

void draw(Page& page, const BisectResult& result) {
  page.paragraph(headline(result), Tone::strong);
  if (result.blame) page.paragraph(blame_text(*result.blame));
  for (const auto& finding : result.findings) {
    if (result.findings.size() > 1) {
      page.gap();
      page.paragraph(headline(finding), Tone::strong);
    }
    draw_finding(page, finding);
  }
  const auto good = revision_label(result.good), bad = revision_label(result.bad);
  if (result.findings.empty() && !result.ends.empty()) {
    draw_cases(page, result.ends, good, bad);
  } else if (!result.unexplained.empty()) {
    page.gap();
    page.line("Left unexplained between the ends:");
    draw_cases(page, result.unexplained, "expected", bad);
  }
  for (const auto& creep : result.creeps) draw_creep(page, creep);
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
  if (result.resume) page.line("To go on: " + *result.resume, Tone::plain, 2);
}

void draw(Page& page, const CompareResult& result) {
  page.paragraph(headline(result), Tone::strong);
  draw_cases(page, result.cases, revision_label(result.before), revision_label(result.after));
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
}

void draw(Page& page, const RunResult& result) {
  page.paragraph(headline(result), Tone::strong);
  for (const auto& revision : result.revisions) draw_levels(page, revision);
  draw_caveats(page, result.caveats);
  draw_cost(page, result.cost, result.job);
}

void draw_error(Page& page, const std::string& message, const std::string& hint) {
  constexpr std::size_t label_width = 7;
  const auto draw_lines = [&](const std::string& text, Tone tone) {
    bool first = true;
    for (const auto line : split_lines(text)) {
      page.line(line, first ? tone : Tone::plain, first ? 0 : label_width);
      first = false;
    }
  };
  draw_lines("error: " + message, Tone::bad);
  if (!hint.empty()) draw_lines(" hint: " + hint, Tone::plain);
}

}  // namespace culprit::report

#include "report/revision_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

Cell cell_of(const CaseChange& change) {
  if (!change.after) return {level_text(change, change.after), tone_of(change.verdict)};
  const char* mark = change.verdict == Verdict::same ? "~" : change.verdict == Verdict::unsure ? "?" : " ";
  return {change_text(change) + mark, tone_of(change.verdict)};
}

// Where all are one commit, their toolchains name them best.
std::string heading_of(const Revision& revision, const RevisionTable& table) {
  const bool one_commit = std::ranges::all_of(
      table.columns, [&](const auto& column) { return column.revision.commit == table.before.commit; });
  return one_commit && !revision.toolchain.empty() ? revision.toolchain : revision_label(revision);
}

}  // namespace

std::string column_title(const RevisionColumn& column) {
  return revision_label(column.revision) +
         (column.geometric_mean ? ": geometric mean " + format_ratio(*column.geometric_mean) : "");
}

std::vector<Row> rows_of(const RevisionTable& table) {
  std::vector<Row> rows{{{""}, {heading_of(table.before, table), Tone::faint}}};
  std::map<CaseName, std::size_t> places;
  for (const auto& change : table.cases) {
    places[CaseName::of(change)] = rows.size();
    rows.push_back({{case_label(change, table.cases)}, {level_text(change, change.before)}});
  }
  rows.push_back({{"geometric mean", Tone::strong}, {""}});
  for (const auto& column : table.columns) {
    for (auto& row : rows) row.push_back({"- "});
    rows.front().back() = {heading_of(column.revision, table) + " ", Tone::faint};
    for (const auto& change : column.cases) rows[places.at(CaseName::of(change))].back() = cell_of(change);
    if (column.geometric_mean)
      rows.back().back() = {format_ratio(*column.geometric_mean) + " ", Tone::strong};
  }
  return rows;
}

void draw(Page& page, const RevisionTable& table) {
  constexpr std::size_t most_cases = 20;
  auto rows = rows_of(table);
  if (table.cases.size() > most_cases) {
    rows.erase(rows.begin() + most_cases + 2, rows.end() - 1);
    rows[most_cases + 1] = {
        {"and " + count_of(std::ssize(table.cases) - static_cast<long>(most_cases), "more case"),
         Tone::faint}};
  }
  page.paragraph(headline(table), Tone::strong);
  page.gap();
  page.table(rows, "l" + std::string(table.columns.size() + 1, 'r'));
  page.gap();
  page.paragraph(table_legend, Tone::faint, 2);
  draw_caveats(page, table.caveats);
  draw_cost(page, table.cost, table.job);
}

}  // namespace culprit::report

#include "report/revision_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/terminal.hpp"
#include "report/words.hpp"

namespace culprit::report {
namespace {

using CaseKey = std::tuple<std::string, std::string, std::string, std::string>;

CaseKey key_of(const CaseChange& change) {
  return {change.workload, change.name, change.metric, change.unit};
}

// The logarithm of how much worse it got.
std::optional<double> worsening(const CaseChange& change) {
  if (!change.ratio || *change.ratio <= 0) return {};
  return std::log(*change.ratio) * (change.higher_is_better ? -1 : 1);
}

// The greater, the more a reader should hear of it.
int gravity(Verdict verdict) {
  constexpr std::array gravities{0, 3, 1, 2};
  return gravities.at(static_cast<std::size_t>(verdict));
}

auto badness(const CaseChange& change) {
  const bool slower = change.verdict == Verdict::slower;
  return std::pair(slower, worsening(change).value_or(slower ? HUGE_VAL : 0));
}

std::optional<double> geometric_mean(const std::vector<CaseChange>& cases,
                                     const std::map<CaseKey, std::size_t>& ratios, std::size_t columns) {
  double sum = 0;
  int count = 0;
  for (const auto& change : cases) {
    if (ratios.at(key_of(change)) < columns) continue;
    sum += worsening(change).value_or(0);
    ++count;
  }
  return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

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

RevisionTable tabulate(const std::vector<CompareResult>& comparisons) {
  RevisionTable table{.before = comparisons.at(0).before};
  std::map<CaseKey, CaseChange> worst;
  std::map<CaseKey, std::size_t> ratios;
  for (const auto& comparison : comparisons) {
    table.verdict = std::ranges::max(table.verdict, comparison.verdict, {}, gravity);
    for (const auto& change : comparison.cases) {
      auto& so_far = worst.try_emplace(key_of(change), change).first->second;
      if (badness(change) > badness(so_far)) so_far = change;
      ratios[key_of(change)] += worsening(change) ? 1 : 0;
    }
    for (const auto& caveat : comparison.caveats) {
      if (std::ranges::count(table.caveats, caveat) == 0) table.caveats.push_back(caveat);
    }
  }
  for (const auto& one : comparisons) {
    table.columns.push_back(
        {one.after, one.verdict, geometric_mean(one.cases, ratios, comparisons.size()), one.cases});
  }
  for (const auto& [key, change] : worst) table.cases.push_back(change);
  std::ranges::stable_sort(table.cases, std::greater{}, badness);
  return table;
}

std::string column_title(const RevisionColumn& column) {
  return revision_label(column.revision) +
         (column.geometric_mean ? ": geometric mean " + format_ratio(*column.geometric_mean) : "");
}

std::string headline(const RevisionTable& table) {
  const auto& column = *std::ranges::max_element(table.columns, {}, [](const RevisionColumn& one) {
    return std::pair(gravity(one.verdict),
                     one.cases.empty() ? std::pair(false, 0.0) : badness(one.cases.front()));
  });
  if (table.verdict == Verdict::same)
    return "No change seen between " + revision_label(table.before) + " and the others";
  return headline(CompareResult{
      .verdict = column.verdict, .cases = column.cases, .before = table.before, .after = column.revision});
}

std::vector<Row> rows_of(const RevisionTable& table) {
  std::vector<Row> rows{{{""}, {heading_of(table.before, table), Tone::faint}}};
  std::map<CaseKey, std::size_t> places;
  for (const auto& change : table.cases) {
    places[key_of(change)] = rows.size();
    rows.push_back({{case_label(change, table.cases)}, {level_text(change, change.before)}});
  }
  rows.push_back({{"geometric mean", Tone::strong}, {""}});
  for (const auto& column : table.columns) {
    for (auto& row : rows) row.push_back({"- "});
    rows.front().back() = {heading_of(column.revision, table) + " ", Tone::faint};
    for (const auto& change : column.cases) rows[places.at(key_of(change))].back() = cell_of(change);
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

#include "exchange/sheet.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/csv_text.hpp"
#include "base/text.hpp"
#include "exchange/amounts.hpp"
#include "exchange/columns.hpp"
#include "exchange/readers.hpp"
#include "formats/direction.hpp"

namespace culprit::exchange {
namespace {

using formats::CsvRow;

// Far more than any title takes, and it ends the search in a large file that is no history.
constexpr std::size_t max_lines_above_header = 100;

bool is_total(const std::string& cell) {
  static const RE2 words(R"((?i)((grand |sub ?)?totals?|sum|average|mean|median):?)");
  return RE2::FullMatch(cell, words);
}

std::optional<std::size_t> find_commit_column(const CsvRow& row) {
  // "Commit: a41c9e7" above the table is no header.
  const auto titles = std::ranges::count_if(row.cells, [](const std::string& cell) { return !cell.empty(); });
  static const RE2 hash("[0-9a-f]{7,}");
  if (titles < 2 || (titles == 2 && RE2::FullMatch(row.cells[1], hash))) return std::nullopt;
  const auto found = std::ranges::find(row.cells, Role::commit, role_of);
  if (found == row.cells.end()) return std::nullopt;
  return found - row.cells.begin();
}

std::string_view without_brackets(std::string_view text) {
  const bool enclosed = text.size() > 2 && (text.front() == '(' || text.front() == '[');
  return enclosed ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

Sheet::Sheet(std::string_view text) : text_(text) {
  if (trim(text).empty()) throw Error("it is empty");
  if (!find_header(',') && !find_header(';') && !find_header('\t')) {
    throw error_at(1, "found no header with a \"commit\" column",
                   "a history has the columns commit, case and value, or else commit and one for each case");
  }
}

bool Sheet::find_header(char separator) {
  struct Enough {};
  bool found = false;
  const auto visit = [&](CsvRow& row) {
    if (found) {
      // A row of units has no commit, and no number.
      if (row.cells.size() == header_.cells.size() &&
          std::ranges::any_of(row.cells, formats::is_known_unit, without_brackets) &&
          std::ranges::none_of(row.cells, &Amount::is_number, read_amount) &&
          (is_missing(row.cells[commit_column_]) || role_of(row.cells[commit_column_]) == Role::unit)) {
        std::ranges::transform(row.cells, units_.begin(), without_brackets);
        last_heading_line_ = row.line;
      }
      throw Enough{};
    }
    if (row.line > max_lines_above_header) throw Enough{};
    const auto column = find_commit_column(row);
    if (!column) return;
    found = true;
    separator_ = separator;
    commit_column_ = *column;
    header_ = row;
    for (std::string& title : header_.cells) title = std::string(without_formula_guard(title));
    units_.resize(row.cells.size());
    last_heading_line_ = row.line;
  };
  try {
    formats::for_each_csv_row(text_, separator, visit);
  } catch (const Enough&) {
    return found;
  } catch (const Error&) {
    // Under the wrong separator quotes may not pair up. Under the right one, for_each_row() reports it.
    return found;
  }
  return found;
}

bool Sheet::is_decoration(const CsvRow& row) const {
  const auto is_rule = [](const std::string& cell) {
    return cell.find_first_not_of("-=_* \t") == std::string::npos;
  };
  const bool is_comment = row.cells.front().starts_with('#') && (row.cells.size() != header_.cells.size() ||
                                                                 row.cells[commit_column_].starts_with("# "));
  return row.line <= last_heading_line_ || is_comment || row.cells.front() == "```" ||
         row.cells == header_.cells || std::ranges::all_of(row.cells, is_rule);
}

void Sheet::check(CsvRow& row) const {
  const std::size_t width = header_.cells.size();
  while (row.cells.size() > width && row.cells.back().empty()) row.cells.pop_back();
  while (row.cells.size() < width && header_.cells[row.cells.size()].empty()) row.cells.emplace_back();
  if (row.cells.size() != width) {
    throw error_at(
        row.line,
        fmt::format("it has {}, but the header has {}", count_of(std::ssize(row.cells), "cell"), width),
        fmt::format("leave a missing value empty, and put quotes around a cell that holds \"{}\"",
                    separator_));
  }
  const std::string& commit = row.cells[commit_column_];
  if (trim(commit).empty()) throw error_at(row.line, "it has no commit");
  static const RE2 rounded(R"(\d([.,]\d+)?E\+\d+)");
  if (RE2::FullMatch(commit, rounded)) {
    throw error_at(row.line, fmt::format("a spreadsheet has turned its commit into the number {}", commit),
                   "format that column as text, and enter the hash again");
  }
}

std::vector<std::size_t> Sheet::for_each_row(const std::function<void(const CsvRow&)>& visit) const {
  std::vector<std::size_t> totals;
  formats::for_each_csv_row(text_, separator_, [&](CsvRow& row) {
    for (std::string& cell : row.cells) {
      if (cell.starts_with('\'')) cell = std::string(without_formula_guard(cell));
    }
    if (is_decoration(row)) return;
    const std::string commit = commit_column_ < row.cells.size() ? row.cells[commit_column_] : "";
    if (is_total(commit.empty() ? row.cells.front() : commit)) return totals.push_back(row.line);
    check(row);
    visit(row);
  });
  return totals;
}

}  // namespace culprit::exchange

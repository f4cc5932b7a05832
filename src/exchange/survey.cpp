#include "exchange/survey.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "exchange/amounts.hpp"
#include "exchange/readers.hpp"
#include "formats/direction.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {
namespace {

using formats::CsvRow;

struct Cell {
  std::size_t line = 0;
  std::string text;
};

// The first cell of each kind: readable only with a decimal point, only with a comma, or both ways with
// different results.
struct Marks {
  void add(const Amount& amount, std::size_t line, const std::string& text) {
    if (amount.with_point == amount.with_comma) return;
    std::optional<Cell>& first = !amount.with_comma ? point : !amount.with_point ? comma : either;
    if (!first) first = {line, text};
  }

  std::optional<Cell> point, comma, either;
};

// Also reads a value column's "time_ns".
Title value_title(const std::string& text) {
  const auto last = text.find_last_of("_ ");
  if (last == std::string::npos || !formats::is_known_unit(text.substr(last + 1))) return split_title(text);
  return {.name = text.substr(0, last), .unit = text.substr(last + 1)};
}

// Of two columns with one role the first counts, unless the later has the role's own name.
std::map<Role, std::size_t> find_roles(const CsvRow& header) {
  std::map<Role, std::size_t> columns;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string name = formats::lower_case(value_title(header.cells[i]).name);
    const Role role = role_of(name) == Role::value ? Role::value : role_of(header.cells[i]);
    if (role != Role::none && (!columns.contains(role) || name == "value" || name == "case"))
      columns[role] = i;
  }
  return columns;
}

// Whether all that it holds is numbers, if anything.
bool is_numeric(const Sheet& sheet, std::size_t column) {
  struct Text {};
  try {
    sheet.for_each_row([&](const CsvRow& row) {
      if (!is_missing(row.cells[column]) && !read_amount(row.cells[column]).is_number()) throw Text{};
    });
  } catch (const Text&) {
    return false;
  }
  return true;
}

// A long sheet has a column of values and one that names their cases. Titles alone do not tell: a wide one
// may have cases called "test" and "time".
bool take_as_long(const Sheet& sheet, std::map<Role, std::size_t>& columns) {
  if (!columns.contains(Role::value)) return false;
  const auto title_of = [&](Role role) {
    return formats::lower_case(sheet.header().cells[columns.at(role)]);
  };
  for (const Role role : {Role::case_name, Role::label, Role::metric}) {
    if (!columns.contains(role)) continue;
    const bool is_plain =
        title_of(role) == "case" || (role == Role::case_name && title_of(Role::value) == "value");
    if (!is_plain && is_numeric(sheet, columns.at(role))) continue;
    const std::size_t index = columns.extract(role).mapped();
    columns[Role::case_name] = index;
    return true;
  }
  return false;
}

void choose_long_columns(const Sheet& sheet, Survey& found) {
  // Beside "Time", Google Benchmark's "CPU" is another time, and no testbed.
  std::erase_if(found.columns, [&, is_export = found.is_export()](const auto& column) {
    const auto [role, index] = column;
    return role == Role::label ||
           ((role == Role::gpu || role == Role::cpu) && !is_export && is_numeric(sheet, index));
  });
  auto unused = sheet.header().cells;
  const std::size_t values = found.columns.at(Role::value);
  const Title title = value_title(unused[values]);
  found.values.push_back({values, title, formats::direction_of("", title.name) == Better::lower});

  for (const auto& [role, index] : found.columns) unused[index].clear();
  std::erase(unused, "");
  if (unused.empty()) return;
  found.notes.push_back(fmt::format(
      "The values are those under \"{}\". Left out: \"{}\". Rows that differ only there count as repeats.",
      sheet.header().cells[values], join(unused, "\", \"")));
}

// What each column of a wide sheet holds.
struct Content {
  bool has_number = false;
  bool has_text = false;
};

struct Scan {
  std::vector<Content> contents;
  Marks numbers;
  std::vector<std::size_t> totals;
};

Scan scan(const Sheet& sheet, const Survey& found) {
  const auto is = [&](Role role, std::size_t index) {
    const auto column = found.columns.find(role);
    return column != found.columns.end() && column->second == index;
  };
  Scan seen{std::vector<Content>(sheet.header().cells.size())};
  seen.totals = sheet.for_each_row([&](const CsvRow& row) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      const bool may_be_value =
          found.is_long ? is(Role::value, i) : !is(Role::commit, i) && !is(Role::date, i);
      if (!may_be_value || is_missing(cell)) continue;
      const Amount amount = read_amount(cell);
      (amount.is_number() ? seen.contents[i].has_number : seen.contents[i].has_text) = true;
      seen.numbers.add(amount, row.line, cell);
    }
  });
  return seen;
}

void choose_wide_columns(const Sheet& sheet, const std::vector<Content>& contents, Survey& found) {
  // A column of numbers that is called "gpu" or "time" is a case.
  std::erase_if(found.columns, [&](const auto& column) {
    return column.first > Role::unit || (column.first > Role::author && contents[column.second].has_number);
  });
  std::set<std::size_t> taken;
  for (const auto& [role, index] : found.columns) taken.insert(index);

  const CsvRow& header = sheet.header();
  std::set<std::string> titles;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const std::string& title = header.cells[i];
    if (taken.contains(i) || !(contents[i].has_number || contents[i].has_text)) continue;
    if (!contents[i].has_number && role_of(title) == Role::case_name) {
      throw error_at(header.line, fmt::format("there is a column \"{}\", but none called \"value\"", title),
                     "give the column of measurements that name");
    }
    if (title.empty()) {
      found.notes.push_back(fmt::format("Column {} has no title, and was left out.", i + 1));
    } else if (!contents[i].has_number) {
      found.notes.push_back(fmt::format("The column \"{}\" holds no numbers, and was left out.", title));
    } else if (titles.insert(title).second) {
      found.values.push_back({i, split_title(title)});
    } else {
      throw error_at(header.line, fmt::format("two columns are called \"{}\"", title),
                     "rename or remove one");
    }
  }
}

char choose_decimal_mark(const Marks& numbers, char separator) {
  // Where cells disagree the earlier one wins, and the later is then reported as unreadable.
  if (numbers.comma && (!numbers.point || numbers.comma->line < numbers.point->line)) return ',';
  // A spreadsheet that writes decimal commas also separates with semicolons.
  if (numbers.either && !numbers.point &&
      (separator == ';' || formats::contains(numbers.either->text, ","))) {
    throw error_at(numbers.either->line,
                   fmt::format("the mark in {} could be for decimals or thousands", numbers.either->text),
                   "say what marks the decimals, with --decimal point or --decimal comma");
  }
  return '.';
}

}  // namespace

Survey survey(const Sheet& sheet, const ImportOptions& options) {
  const CsvRow& header = sheet.header();
  Survey found{.columns = find_roles(header)};
  found.is_long = take_as_long(sheet, found.columns);
  const auto [contents, numbers, totals] = scan(sheet, found);

  if (found.is_long) {
    choose_long_columns(sheet, found);
  } else {
    choose_wide_columns(sheet, contents, found);
  }
  for (ValueColumn& column : found.values) {
    if (column.title.unit.empty()) column.title.unit = sheet.units()[column.index];
  }
  for (const std::size_t line : totals)
    found.notes.push_back(fmt::format("Line {} is a total, and was left out.", line));
  found.decimal_mark =
      options.decimal_mark ? *options.decimal_mark : choose_decimal_mark(numbers, sheet.separator());
  found.date_order = options.date_order;
  return found;
}

}  // namespace culprit::exchange

#include "formats/any_table.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/advice.hpp"
#include "formats/direction.hpp"
#include "formats/match.hpp"
#include "formats/table.hpp"
#include "formats/table_plan.hpp"
#include "formats/titles.hpp"

namespace culprit::formats {
namespace {

struct PlannedGrid {
  const Grid& grid;
  TablePlan plan;
  std::vector<std::string> names;  // of its rows
};

std::string titles_of(const Grid& grid, const std::vector<std::size_t>& columns) {
  std::vector<std::string> titles;
  for (const auto index : columns) titles.push_back('"' + shorten(grid.columns()[index], 40) + '"');
  return listing(titles, 8);
}

bool has_a_speed(const Grid& grid, const TablePlan& plan, bool any_unit) {
  const auto& cells = grid.rows.front().cells;
  const auto is_a_speed = [&](const MeasuredColumn& column) {
    if (plan.units && column.unit.empty()) return any_unit || is_speed_unit(cells[*plan.units]);
    return any_unit || column.unit.empty() || is_speed_unit(column.unit);
  };
  const auto is_filled = [&](const MeasuredColumn& column) {
    const auto commas = grid.cutter.separator == ';' ? Commas::decimals : Commas::unknown;
    return amount_in(plain_number(cells[column.index], commas)).has_value();
  };
  const auto is_plausible = [&](const MeasuredColumn& column) {
    return is_filled(column) || says_nothing(cells[column.index]) || tells_of_failure(cells[column.index]);
  };
  const auto is_reported = [&](const MeasuredColumn& column) {
    return is_filled(column) || (!column.unit.empty() && tells_of_failure(cells[column.index]));
  };
  return std::ranges::any_of(plan.measured, is_a_speed) && std::ranges::all_of(plan.measured, is_plausible) &&
         (grid.cutter.is_drawn || std::ranges::any_of(plan.measured, is_reported));
}

// A quick look that spares most pairs of a log's lines the planning.
bool mentions_a_measure(const Grid& grid) {
  static const RE2 title(
      R"((?i)time|lat|throughput|bandwidth|unit|sec|ps\b|flop|/|per|(?:\b|_|[a-z])[nuµμm]?s(?:\b|_))");
  static const RE2 cell(R"(\d ?[\pL])");
  return std::ranges::any_of(grid.columns(), [](const auto& text) { return partial_match(text, title); }) ||
         std::ranges::any_of(grid.rows.front().cells,
                             [](const auto& text) { return partial_match(text, cell); });
}

std::string row_name(const Grid& grid, const TablePlan& plan, const GridRow& row) {
  std::vector<std::string> parts;
  for (const auto index : plan.parameters)
    parts.push_back(setting_text(grid.columns()[index], row.cells[index]));
  std::erase(parts, "");
  return join(parts, " ");
}

bool is_a_summary(const GridRow& row) {
  static const RE2 summary(
      R"((?i)\W*(?:(?:grand )?totals?|sum|average|avg|mean|geo(?:metric )?mean|overall)\W*)");
  const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
  return first != row.cells.end() && full_match(*first, summary);
}

// A title that holds a figure may differ from run to run.
std::string steady_title(std::string_view title) {
  static const RE2 decoration(R"(^[-=#*\s\[]+|[-=#*:.\s\]]+$)"), figure(R"(\d\.\d|\d:\d|0x|/tmp)");
  std::string text(title.substr(0, 200));
  RE2::GlobalReplace(&text, decoration, "");
  return title.size() > 120 || partial_match(text, figure) ? "" : text;
}

// Tables whose rows share names get their titles in front, or else their numbers behind.
void tell_tables_apart(std::vector<PlannedGrid>& tables) {
  const auto key_of = [](const PlannedGrid& table, const std::string& name) {
    return std::pair(name, table.plan.measured.front().label);
  };
  std::map<std::pair<std::string, std::string>, std::set<const PlannedGrid*>> owners;
  for (const auto& table : tables) {
    for (const auto& name : table.names) owners[key_of(table, name)].insert(&table);
  }
  Namesakes untitled;
  for (auto& table : tables) {
    const auto is_shared = [&](const auto& name) { return owners.at(key_of(table, name)).size() > 1; };
    if (std::ranges::none_of(table.names, is_shared)) continue;
    const auto title = steady_title(table.grid.title);
    const auto number = untitled.next(title + '\n' + std::string(table.grid.header));
    const auto suffix = number.substr(title.size() + 1 + table.grid.header.size());
    for (auto& name : table.names) name = trim(fmt::format("{} {}{}", title, name, suffix));
  }
}

Metric metric_for(const MeasuredColumn& column, const Unit& unit) {
  Metric metric = metric_of(unit);
  if (unit.name.empty() && !column.measure.empty()) metric.name = column.measure;
  if (unit.quantity == Quantity::size) metric.name = "memory";
  if (unit.quantity == Quantity::other && !column.measure.empty())
    metric.better = direction_of(unit.name, column.measure);
  return metric;
}

std::optional<std::string> failed_verdict(const PlannedGrid& table, const GridRow& row) {
  static const RE2 bad(
      R"((?i)\W*(?:fail\w*|false|no|wrong|incorrect|invalid|mismatch\w*|error|oom|timeout|crash\w*)\b.*|[✗✘❌].*)");
  for (const auto index : table.plan.verdicts) {
    const auto& title = table.grid.columns()[index];
    const bool is_code = same_word(title, "status") || same_word(title, "state");  // where 0 is success
    if (full_match(row.cells[index], bad) || (row.cells[index] == "0" && !is_code))
      return fmt::format("{} is {}", title, row.cells[index]);
  }
  return std::nullopt;
}

void add_grid_row(const PlannedGrid& table, const GridRow& row, const std::string& name, Commas commas,
                  Collector& found) {
  const auto verdict = failed_verdict(table, row);
  std::set<std::pair<std::string, std::string>> taken;  // each case's metrics
  for (const MeasuredColumn& column : table.plan.measured) {
    std::string case_name(trim(name + " " + column.label));
    if (case_name.empty()) case_name = "table";
    const std::string cell = plain_number(row.cells[column.index], commas);
    const auto amount = amount_in(cell);
    std::string_view unit = column.unit;
    if (table.plan.units && unit.empty()) unit = row.cells[*table.plan.units];
    Metric metric = metric_for(column, parse_unit(amount && !amount->unit.empty() ? amount->unit : unit));
    if (!taken.emplace(case_name, metric.name).second) {
      const auto& title = table.grid.columns()[column.index];
      metric.name = column.statistic.empty()
                        ? title
                        : column.statistic + (metric.name == "time" ? "" : " " + metric.name);
      if (!taken.emplace(case_name, metric.name).second) metric.name = title;
      metric.role = Role::extra;
    }
    if (verdict)
      found.fail(case_name, *verdict);
    else
      add_cell(found, case_name, metric, cell);
  }
}

// One cell may settle what "1,234" means in all.
Commas commas_in(const PlannedGrid& table) {
  static const RE2 english(R"([^,]*\d\.\d*|\d+,\d{3}[,.].*)"),
      continental(R"([\d.]+,(\d{1,2}|\d{4,})([eE].*)?|0,\d+)");
  Commas commas = table.grid.cutter.separator == ';' ? Commas::decimals : Commas::unknown;
  for (const GridRow& row : table.grid.rows) {
    for (const MeasuredColumn& column : table.plan.measured) {
      const auto number = split_amount(row.cells[column.index]).number;
      if (full_match(number, continental)) return Commas::decimals;
      if (full_match(number, english)) commas = Commas::thousands;
    }
  }
  return commas;
}

void add_grid(const PlannedGrid& table, const Output& output, Collector& found) {
  const Grid& grid = table.grid;
  const Commas commas = commas_in(table);
  for (std::size_t index = 0; index < grid.rows.size(); ++index) {
    const GridRow& row = grid.rows[index];
    if (index > 0 && is_a_summary(row)) continue;
    try {
      add_grid_row(table, row, table.names[index], commas, found);
    } catch (const Error& error) {
      throw output.at_line(row.line, error);
    }
  }
  if (!grid.misfits.empty())
    found.note("", "A row does not fit its table's header, and was not read", grid.misfits.front());
  if (table.plan.unclear.empty()) return;
  found.note("", fmt::format("In the table, {} may be measured or not, and went unread. Under the workload's "
                             "`columns:`, give each its unit, or \"parameter\" or \"ignore\"",
                             titles_of(grid, table.plan.unclear)));
}

// "0.125" may be a parameter, but where nothing else is measured it is the best guess.
std::vector<std::size_t> columns_of_fractions(const Grid& grid) {
  static const RE2 fraction(R"(\d+\.\d{2,})");
  std::vector<std::size_t> columns;
  for (std::size_t index = 1; index < grid.columns().size(); ++index) {
    const auto has_one = [&](const GridRow& row) { return full_match(row.cells[index], fraction); };
    if (std::ranges::all_of(grid.rows, has_one)) columns.push_back(index);
  }
  return columns;
}

void refuse_unknown_columns(const std::vector<Grid>& grids, const Columns& told) {
  for (const auto& [glob, meaning] : told) {
    const auto has_it = [&, &glob = glob](const Grid& grid) {
      return std::ranges::any_of(grid.columns(),
                                 [&](const auto& title) { return names_column(glob, title); });
    };
    if (grids.empty() || std::ranges::any_of(grids, has_it)) continue;
    throw Error(fmt::format("no table has the column \"{}\"", glob),
                "the first has " + listing(grids.front().columns(), 20));
  }
}

}  // namespace

std::set<std::string_view> read_tables(const Output& output, const TableRequest& request, Collector& found) {
  std::size_t of_results = 0;
  const auto grids = find_grids(output, [&](const Grid& grid) {
    if (!request.is_named && !mentions_a_measure(grid)) return false;
    const auto plan = plan_table(grid, request.columns);
    if (!has_a_speed(grid, plan, request.is_named)) return false;
    // Each gives a reading, so the rest of the output need not be read to refuse it.
    if (!plan.is_a_log && ++of_results > max_readings) throw too_many("tables", max_readings);
    return true;
  });
  refuse_unknown_columns(grids, request.columns);
  std::vector<PlannedGrid> tables;
  std::set<std::string_view> read;
  for (const Grid& grid : grids) {
    PlannedGrid table{grid, plan_table(grid, request.columns)};
    if (table.plan.measured.empty() || (table.plan.is_a_log && !request.is_named)) continue;
    if (request.is_taken && std::ranges::any_of(grid.rows, request.is_taken, &GridRow::line)) continue;
    for (const GridRow& row : grid.rows) {
      table.names.push_back(row_name(grid, table.plan, row));
      read.insert(row.line);
    }
    tables.push_back(std::move(table));
  }
  tell_tables_apart(tables);
  for (const auto& table : tables) add_grid(table, output, found);
  return read;
}

std::optional<std::string> advice_on_table(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;  // a compressor's output, say
  std::optional<Output> output(std::in_place, text);
  if (auto bare = without_prefixes(output->text())) output.emplace(std::move(*bare));
  if (const auto error = output->unreadable_sign())
    return fmt::format("{}; {}", error->what(), error->hint());
  const auto has_numbers = [](const Grid& grid) {
    return std::ranges::any_of(grid.rows.front().cells,
                               [](const auto& cell) { return amount_in(cell).has_value(); });
  };
  for (const Grid& grid : find_grids(*output, has_numbers)) {
    auto plan = plan_table(grid, {});
    if (plan.is_sentences) continue;
    if (plan.measured.empty() && plan.unclear.empty()) plan.unclear = columns_of_fractions(grid);
    const bool ends_in_a_number = amount_in(grid.rows.front().cells.back()).has_value();
    if (!grid.cutter.is_drawn && (grid.rows.size() < 2 || (plan.measured.empty() && plan.unclear.empty())))
      continue;
    if (plan.measured.empty() && plan.unclear.empty() && !ends_in_a_number) continue;
    if (!plan.measured.empty()) {
      return fmt::format(
          "the table with the column {} looks like a log; if it holds results, set `format: table` "
          "or pass --format table",
          titles_of(grid, {plan.measured.front().index}));
    }
    if (plan.unclear.empty()) plan.unclear = {grid.columns().size() - 1};
    const auto& title = grid.columns()[plan.unclear.front()];
    return fmt::format(
        "its table gives no unit for {}; name each measured column with its unit, as in "
        "`columns: {{{}: ms}}` or --column {}",
        titles_of(grid, plan.unclear), yaml_quoted(title), shell_quote(title + "=ms"));
  }
  return std::nullopt;
}

}  // namespace culprit::formats

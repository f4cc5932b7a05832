#include "formats/table.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/match.hpp"
#include "formats/titles.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

constexpr const char* broken_row_hint =
    "see whether the output was cut short, or other text was printed into it";

struct Header {
  char separator = ',';
  std::vector<std::string> columns;
};

// Only a row of Markdown starts with a bar.
std::vector<std::string> split_known_row(std::string_view line, char separator) {
  return separator == '|' && !line.starts_with('|') ? std::vector<std::string>() : split_row(line, separator);
}

std::optional<Header> read_header(std::string_view line, std::initializer_list<std::string_view> required) {
  const auto mentioned = [&](std::string_view name) { return contains_in_any_case(line, name); };
  if (line.size() > max_header_bytes || !std::ranges::all_of(required, mentioned)) return std::nullopt;
  for (const char separator : {',', ';', '\t', '|'}) {
    Header header{separator, split_known_row(line, separator)};
    const auto present = [&](std::string_view name) {
      return std::ranges::any_of(header.columns,
                                 [&](const std::string& column) { return same_word(column, name); });
    };
    if (header.columns.size() <= max_columns && std::ranges::all_of(required, present)) return header;
  }
  return std::nullopt;
}

bool has_decimal_comma(const std::string& cell) {
  static const RE2 number(R"([-+]?[\d. ]+,\d+([eE][-+]?\d+)?)");
  return full_match(cell, number);
}

// A log line has few separators, and Markdown's rule has nothing but dashes.
std::optional<TableRow> read_row(std::string_view line, const Header& header) {
  const auto separators = static_cast<std::size_t>(std::ranges::count(line, header.separator));
  // Lines are trimmed, which takes the empty cells off the end of a row with tabs.
  const bool is_trimmed = header.separator == '\t';
  if (separators < std::min<std::size_t>(header.columns.size() / 2, is_trimmed ? 4 : 8)) return std::nullopt;
  if (header.separator != '|' && line.starts_with('"') && std::ranges::count(line, '"') % 2 != 0) {
    throw Error("the row ends inside a quoted cell", broken_row_hint);
  }
  TableRow row{header.columns, split_known_row(line, header.separator)};
  row.decimal_comma = header.separator == ';' && std::ranges::any_of(row.cells, has_decimal_comma);
  const auto has_content = [](const std::string& cell) {
    return cell.find_first_not_of("-: ") != std::string::npos;
  };
  if (std::ranges::none_of(row.cells, has_content)) return std::nullopt;
  if (is_trimmed) row.cells.resize(std::max(row.cells.size(), row.columns.size()));
  return row;
}

// The row that starts at the first of `lines`, if a quoted cell of it goes on in the next ones. Takes those
// that it uses.
std::optional<std::string> take_row_with_breaks(std::span<const std::string_view>& lines,
                                                const Header& header) {
  constexpr std::size_t most_lines = 20;
  const auto is_open = [](std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; };
  const auto first = lines.front();
  const bool opens_a_cell = first.starts_with('"') || contains(first, std::string{header.separator, '"'});
  if (header.separator == '|' || !opens_a_cell || !is_open(first)) return {};
  std::string row(first);
  std::size_t used = 1;
  while (is_open(row) && used < std::min(most_lines, lines.size())) (row += ' ') += lines[used++];
  try {
    if (split_row(row, header.separator).size() != header.columns.size()) return {};
  } catch (const Error&) {
    return {};  // They are lines of a log.
  }
  lines = lines.subspan(used - 1);
  return row;
}

}  // namespace

std::string plain_number(std::string_view cell, Commas commas) {
  static const RE2 grouped(R"([-+]?[1-9]\d{0,2}([. ]\d{3})+)");
  const auto end = trim(cell.substr(0, cell.find_first_not_of("0123456789.,+- "))).size();
  std::string number(cell.substr(0, end));
  if (commas == Commas::thousands) std::erase(number, ',');
  if (commas == Commas::decimals && (contains(number, ",") || full_match(number, grouped))) {
    std::erase_if(number, [](char c) { return c == '.' || c == ' '; });  // between thousands
    std::ranges::replace(number, ',', '.');
  }
  return number.append(cell.substr(end));
}

void add_cell(Collector& found, std::string_view case_name, const Metric& metric, std::string_view cell) {
  if (const auto amount = amount_in(cell)) {
    found.add(case_name, metric, amount->number);
  } else if (metric.role == Role::extra) {
    return;
  } else if (says_nothing(cell)) {
    found.note(case_name, fmt::format("has no {}", metric.name), cell);
  } else {
    found.fail_unless_measured(case_name, fmt::format("has no usable {}", metric.name), cell, metric.role);
  }
}

std::string setting_text(std::string_view title, std::string_view cell) {
  static const RE2 pandas_whole(R"(-?\d+\.0+|\d\.\d+e\+\d\d)"), marks("^[*`]+|[*`: ]+$");
  static const RE2 needs_title(R"((?i)[-+(\[]*\d.*|true|false|yes|no|none|on|off|nan|.)");
  static const RE2 names_the_case("(?i)|name|case|benchmark|kernel|test|op|function");
  const auto words = split_words(cell);
  std::string value = join({words.begin(), words.end()}, " ");
  RE2::GlobalReplace(&value, marks, "");
  if (full_match(value, pandas_whole)) value = fmt::format("{:.0f}", parse_number(value).value_or(0));
  if (!full_match(value, needs_title) || full_match(title, names_the_case)) return value;
  return fmt::format("{}={}", title, value);
}

std::string_view TableRow::operator[](std::string_view column) const {
  for (std::size_t index = 0; index < std::min(columns.size(), cells.size()); ++index) {
    if (same_word(columns[index], column)) return cells[index];
  }
  return {};
}

double TableRow::number(std::string_view column) const {
  return read_number(plain_number((*this)[column], decimal_comma ? Commas::decimals : Commas::unknown))
      .value_or(no_number);
}

void TableRow::require_whole() const {
  if (cells.size() == columns.size()) return;
  throw Error(fmt::format("the row has {} cells, but its header has {}", cells.size(), columns.size()),
              broken_row_hint);
}

bool for_each_table_row(const Output& output, std::initializer_list<std::string_view> required,
                        const std::function<void(const TableRow&)>& visit) {
  std::optional<Header> header;
  for (std::span lines(output.lines()); !lines.empty(); lines = lines.subspan(1)) {
    const auto line = lines.front();
    try {
      if (auto next = read_header(line, required)) {
        header = std::move(next);
      } else if (header) {
        const auto joined = take_row_with_breaks(lines, *header);
        if (const auto row = read_row(joined ? *joined : line, *header)) visit(*row);
      }
    } catch (const Error& error) {
      throw output.at_line(line, error);
    }
  }
  return header.has_value();
}

std::vector<std::string> case_names(const std::vector<RowKey>& keys) {
  using Setting = std::pair<std::string_view, std::string_view>;  // a label, and a setting's name
  std::map<Setting, std::string_view> first_values;
  std::set<Setting> differing;
  for (const RowKey& key : keys) {
    for (const auto& [name, value] : key.settings) {
      const auto first = first_values.try_emplace({key.label, name}, value).first;
      if (first->second != value) differing.insert(first->first);
    }
  }
  std::vector<std::string> names;
  for (const RowKey& key : keys) {
    std::string& name = names.emplace_back(key.label);
    for (const auto& [setting, value] : key.settings) {
      if (differing.contains({key.label, setting})) name += fmt::format(" {}={}", setting, value);
    }
  }
  return names;
}

}  // namespace culprit::formats

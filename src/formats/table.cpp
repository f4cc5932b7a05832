#include "formats/table.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/csv.hpp"
#include "formats/match.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

constexpr std::size_t max_columns = 500;
constexpr std::size_t max_header_bytes = 16384;
constexpr const char* broken_row_hint =
    "see whether the output was cut short, or other text was printed into it";

struct Header {
  char separator = ',';
  std::vector<std::string> columns;
};

// Nothing for a log line with a stray quote.
std::vector<std::string> split_row(std::string_view line, char separator) {
  if (separator == '|') {
    if (!line.starts_with('|')) return {};
    line.remove_prefix(1);
    if (line.ends_with('|')) line.remove_suffix(1);
    const auto cells = split_cells(line, '|');
    return {cells.begin(), cells.end()};
  }
  if (line.find(separator) == std::string_view::npos || std::ranges::count(line, '"') % 2 != 0) return {};
  auto rows = read_csv(line, separator);
  return rows.empty() ? std::vector<std::string>() : std::move(rows.front().cells);
}

std::optional<Header> read_header(std::string_view line, std::initializer_list<std::string_view> required) {
  const auto mentioned = [&](std::string_view name) { return contains_in_any_case(line, name); };
  if (line.size() > max_header_bytes || !std::ranges::all_of(required, mentioned)) return std::nullopt;
  for (const char separator : {',', ';', '\t', '|'}) {
    Header header{separator, split_row(line, separator)};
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
  TableRow row{header.columns, split_row(line, header.separator)};
  row.decimal_comma = header.separator == ';' && std::ranges::any_of(row.cells, has_decimal_comma);
  const auto has_content = [](const std::string& cell) {
    return cell.find_first_not_of("-: ") != std::string::npos;
  };
  if (std::ranges::none_of(row.cells, has_content)) return std::nullopt;
  if (is_trimmed) row.cells.resize(std::max(row.cells.size(), row.columns.size()));
  return row;
}

}  // namespace

std::string_view TableRow::operator[](std::string_view column) const {
  for (std::size_t index = 0; index < std::min(columns.size(), cells.size()); ++index) {
    if (same_word(columns[index], column)) return cells[index];
  }
  return {};
}

double TableRow::number(std::string_view column) const {
  std::string cell((*this)[column]);
  static const RE2 grouped(R"([-+]?[1-9]\d{0,2}([. ]\d{3})+)");
  if (decimal_comma && (contains(cell, ",") || full_match(cell, grouped))) {
    std::erase_if(cell, [](char c) { return c == '.' || c == ' '; });  // between thousands
    std::ranges::replace(cell, ',', '.');
  }
  return read_number(cell).value_or(no_number);
}

void TableRow::require_whole() const {
  if (cells.size() == columns.size()) return;
  throw Error(fmt::format("the row has {} cells, but its header has {}", cells.size(), columns.size()),
              broken_row_hint);
}

bool for_each_table_row(const Output& output, std::initializer_list<std::string_view> required,
                        const std::function<void(const TableRow&)>& visit) {
  std::optional<Header> header;
  output.for_each_line([&](std::string_view line) {
    if (auto next = read_header(line, required)) {
      header = std::move(next);
    } else if (const auto row = header ? read_row(line, *header) : std::nullopt) {
      visit(*row);
    }
  });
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

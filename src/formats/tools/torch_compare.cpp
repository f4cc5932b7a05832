// The tables of PyTorch's torch.utils.benchmark.Compare. Each cell is a case's median time.

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// Holds a table's cells until its last line gives their unit.
class Table {
 public:
  Table(std::string label, std::string_view header)
      : label_(std::move(label)), columns_(split_cells(header.substr(1), '|')) {}

  void read(std::string_view line, std::size_t indent) {
    static const RE2 group(R"((\d+) threads: *-*)");
    static const RE2 environment(R"(^\((.*?)\)  +)", RE2::Latin1);
    if (full_match(line, group, &threads_) || threads_.empty()) return;
    // A row's name starts in column 6 or later, so "(64, 64)" there is no environment.
    if (re2::StringPiece rest(line.data(), line.size());
        indent < 6 && RE2::Consume(&rest, environment, &environment_)) {
      line = {rest.data(), rest.size()};
    }
    const auto cells = split_cells(line, '|');
    if (cells.size() <= columns_.size()) return;
    const std::size_t first = cells.size() - columns_.size();  // a name may hold a bar
    const std::string_view row(cells.front().begin(), cells[first - 1].end());
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const auto [number, rest] = split_amount(cells[first + column]);  // "12.5 (! 30%)"
      if (!read_number(number)) continue;
      keys_.push_back({label_of(row, columns_[column]), {{"threads", threads_}, {"env", environment_}}});
      cells_.push_back({number, rest == "x" || names_a_speed_up(columns_[column])});
    }
  }

  void finish(const Unit& unit, Collector& found) const {
    const auto names = case_names(keys_);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const Cell& cell = cells_[index];
      found.add(names[index], cell.is_speed_up ? metric_of(Unit{"x"}) : Metric{"time", unit, Role::main},
                cell.number);
    }
  }

  void refuse_unfinished() const {
    if (cells_.empty()) return;
    throw Error(fmt::format("the table \"{}\" has no unit", label_),
                "keep the line \"Times are in ...\" that follows it");
  }

 private:
  struct Cell {
    std::string_view number;
    bool is_speed_up = false;  // which some scripts add to the table
  };

  [[nodiscard]] std::string label_of(std::string_view row, std::string_view column) const {
    std::vector<std::string> parts = {label_, std::string(row), std::string(column)};
    std::erase(parts, "");
    std::string label = join(parts, " / ");
    check_name(label);
    return label;
  }

  std::string label_;
  std::vector<std::string_view> columns_;
  std::string threads_;
  std::string environment_;
  std::vector<RowKey> keys_;
  std::vector<Cell> cells_;
};

}  // namespace

void read_torch_compare(const Output& output, Collector& found) {
  static const RE2 title(R"(\[-* (.*) -*\])", RE2::Latin1);
  static const RE2 footer(R"(Times are in \w+ \((\w+)\)\.)");
  const auto& lines = output.lines();
  std::optional<Table> table;
  std::size_t margin = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string text;
    if (index + 1 < lines.size() && lines[index + 1].starts_with('|') &&
        full_match(lines[index], title, &text)) {
      if (table) table->refuse_unfinished();
      margin = output.indent_of(lines[index]);
      table.emplace(std::move(text), lines[++index]);
    } else if (table && full_match(lines[index], footer, &text)) {
      table->finish(parse_unit(text), found);
      table.reset();
    } else if (table) {
      table->read(lines[index], std::max(output.indent_of(lines[index]), margin) - margin);
    }
  }
  if (table) table->refuse_unfinished();
}

}  // namespace culprit::formats

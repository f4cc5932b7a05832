#include "report/stored.hpp"

#include <fmt/format.h>

#include "base/csv_text.hpp"
#include "base/text.hpp"
#include "report/terminal.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

std::string text_of(const TableValue& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::to_string(*real);
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? *text : "";
}

}  // namespace

void draw(Page& page, const ImportResult& result) {
  const auto source =
      fmt::format("{} over {}", count_of(result.cases, "case"), count_of(result.commits, "commit"));
  if (result.added == 0) {
    page.paragraph(fmt::format("Nothing new: the history already has the file's {}.", source), Tone::strong);
  } else {
    page.paragraph(fmt::format("Imported {} of {}.", count_of(result.added, "sample"), source), Tone::strong);
    if (result.known > 0) page.line(fmt::format("Skipped {} that the history already had.", result.known));
    page.line("See them with culprit history, and their steps with culprit changes.", Tone::faint);
  }
  draw_caveats(page, result.caveats);
}

void draw(Page& page, const WrittenFile& result) {
  page.line(fmt::format("Wrote {}, {}.", result.file, format_value(static_cast<double>(result.bytes), "B")));
}

void draw(Page& page, const RenameResult& result) {
  page.paragraph(result.from == result.to
                     ? fmt::format("{} has a history of its own again.", result.from)
                     : fmt::format("The history now shows {} as {}.", result.from, result.to));
}

void draw(Page& page, const DropResult& result) {
  const auto runs = count_of(result.runs, "run");
  page.paragraph(
      result.dropped
          ? fmt::format("Dropped {} from the history. The same command with --undo reverses it.", runs)
          : fmt::format("Put {} back into the history.", runs));
}

// Not Page::table, which wraps to the page: a query's rows stay one a line, however wide.
void draw(Page& page, const Table& table) {
  std::vector<std::size_t> widths(table.columns.size());
  const std::vector<TableValue> heading(table.columns.begin(), table.columns.end());
  const auto measure = [&](const std::vector<TableValue>& row) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], display_width(printable(text_of(row[i]))));
  };
  const auto draw_row = [&](const std::vector<TableValue>& row, Tone tone) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto text = printable(text_of(row[i]));
      line += i + 1 < row.size() ? text + std::string(widths[i] - display_width(text) + 2, ' ') : text;
    }
    page.line(line, tone);
  };
  measure(heading);
  for (const auto& row : table.rows) measure(row);
  draw_row(heading, Tone::faint);
  for (const auto& row : table.rows) draw_row(row, Tone::plain);
}

std::string csv_row(const std::vector<TableValue>& values) {
  std::vector<std::string> cells;
  for (const auto& value : values) {
    cells.push_back(std::holds_alternative<std::string>(value) ? csv_cell(text_of(value)) : text_of(value));
  }
  return join(cells, ",") + "\n";
}

}  // namespace culprit::report

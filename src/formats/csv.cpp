#include "formats/csv.hpp"

#include <algorithm>
#include <new>

#include <csv.h>
#include <fmt/core.h>

#include "base/error.hpp"

namespace culprit::formats {
namespace {

// Feeds libcsv a line at a time, so that rows know their lines and no exception of the caller's
// passes through C.
class RowReader {
 public:
  explicit RowReader(char separator) {
    if (csv_init(&parser_, 0) != 0) throw std::bad_alloc();
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 1 << 16);  // The default of 128 bytes makes a long cell quadratic.
  }
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader() { csv_free(&parser_); }

  // `line` holds its line break. Returns the row that it ends, if any.
  CsvRow* feed(std::string_view line) {
    ++lines_;
    if (ended_) {
      if (line.find_first_not_of(" \r\n") == std::string_view::npos) return nullptr;
      row_.line = lines_;
      row_.cells.clear();
      ended_ = false;
    }
    if (csv_parse(&parser_, line.data(), line.size(), on_cell, on_row, this) != line.size()) fail();
    if (ended_) return &row_;
    // A line of tabs alone starts no row, unless they separate cells.
    ended_ = parser_.pstate == 0;
    return nullptr;
  }

  // The last row, if no line break ended it.
  CsvRow* finish() {
    if (ended_) return nullptr;
    // Strict only now: a stray quote inside a cell is harmless, but an open one has swallowed rows.
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_cell, on_row, this) != 0) {
      throw Error(fmt::format("line {}: a quote is never closed", row_.line),
                  "close it, and write a quote inside a cell as two");
    }
    return ended_ ? &row_ : nullptr;
  }

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<RowReader*>(self)->row_.cells.emplace_back(std::string_view(static_cast<char*>(text), size));
  }
  static void on_row(int /*terminator*/, void* self) { static_cast<RowReader*>(self)->ended_ = true; }

  [[noreturn]] void fail() {
    throw Error(fmt::format("line {}: {}", lines_, csv_strerror(csv_error(&parser_))));
  }

  csv_parser parser_{};
  CsvRow row_;
  std::size_t lines_ = 0;
  bool ended_ = true;
};

// How long the first line is, with its LF, CRLF or CR.
std::size_t first_line_size(std::string_view text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const auto size = static_cast<std::size_t>(end - text.begin());
  return std::min(size + (text.substr(size).starts_with("\r\n") ? 2 : 1), text.size());
}

}  // namespace

void for_each_csv_row(std::string_view text, char separator, const std::function<void(CsvRow&)>& visit) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  RowReader reader(separator);
  while (!text.empty()) {
    const std::size_t size = first_line_size(text);
    if (CsvRow* row = reader.feed(text.substr(0, size))) visit(*row);
    text.remove_prefix(size);
  }
  if (CsvRow* row = reader.finish()) visit(*row);
}

std::vector<CsvRow> read_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows;
  for_each_csv_row(text, separator, [&](CsvRow& row) { rows.push_back(std::move(row)); });
  return rows;
}

}  // namespace culprit::formats

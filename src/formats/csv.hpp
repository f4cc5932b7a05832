#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace culprit::formats {

struct CsvRow {
  std::size_t line = 0;  // where the row starts, from 1
  std::vector<std::string> cells;
};

// Calls `visit` for each row, in order. Empty lines and a byte-order mark are skipped, and cells lose
// their quotes or the spaces around them. Throws, naming the line, for a quote that is never closed.
void for_each_csv_row(std::string_view text, char separator, const std::function<void(CsvRow&)>& visit);

// All of those rows.
[[nodiscard]] std::vector<CsvRow> read_csv(std::string_view text, char separator = ',');

}  // namespace culprit::formats

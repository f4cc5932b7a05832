#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv.hpp"

namespace culprit::exchange {

// The table in a CSV file, without what people and spreadsheets put around it.
class Sheet {
 public:
  // Finds the header, which is the first row with a commit column, and with it the separator.
  explicit Sheet(std::string_view text);

  [[nodiscard]] const formats::CsvRow& header() const { return header_; }
  [[nodiscard]] char separator() const { return separator_; }

  // From a row of units below the header: one for each column, empty where there is none.
  [[nodiscard]] const std::vector<std::string>& units() const { return units_; }

  // Visits the rows that have a commit, each with as many cells as the header. Empty rows, rules, comments
  // and repeats of the header are skipped. Returns the lines of the totals that it skipped too.
  std::vector<std::size_t> for_each_row(const std::function<void(const formats::CsvRow&)>& visit) const;

 private:
  bool find_header(char separator);
  [[nodiscard]] bool is_decoration(const formats::CsvRow& row) const;
  void check(formats::CsvRow& row) const;

  std::string_view text_;
  char separator_ = ',';
  formats::CsvRow header_;
  std::size_t commit_column_ = 0;
  std::vector<std::string> units_;
  std::size_t last_heading_line_ = 0;
};

}  // namespace culprit::exchange

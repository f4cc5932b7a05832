#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "exchange/columns.hpp"
#include "exchange/import.hpp"
#include "exchange/sheet.hpp"

namespace culprit::exchange {

struct ValueColumn {
  std::size_t index = 0;
  Title title;
  bool is_cost = false;  // In a long file, it is called "time" or the like.
};

// What only the whole of a sheet can tell about how to read any one of its cells.
struct Survey {
  bool is_long = false;
  std::map<Role, std::size_t> columns;
  std::vector<ValueColumn> values;  // One in a long file, and one for each case in a wide one.
  char decimal_mark = '.';
  std::optional<DateOrder> date_order;
  std::vector<std::string> notes;

  // Whether `culprit export` wrote it.
  [[nodiscard]] bool is_export() const { return columns.contains(Role::workload_hash); }
};

// Throws if the sheet's numbers could be read in two ways, and the options do not say which.
[[nodiscard]] Survey survey(const Sheet& sheet, const ImportOptions& options);

}  // namespace culprit::exchange

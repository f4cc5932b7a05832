#pragma once

#include <string>
#include <string_view>

namespace culprit {

// Text as one CSV cell, in quotes where it needs them. Text that a spreadsheet would run as a formula gets
// an apostrophe in front.
[[nodiscard]] std::string csv_cell(std::string_view text);

// Takes that apostrophe off a cell that has been read.
[[nodiscard]] std::string_view without_formula_guard(std::string_view cell);

}  // namespace culprit

#pragma once

#include <cstdio>
#include <string>

#include "report/document.hpp"

namespace culprit::report {

inline constexpr std::size_t page_width = 80;

// Whether a stream is a terminal that can redraw a line.
[[nodiscard]] bool is_terminal(std::FILE* stream);

// All its text is made printable, so users' text cannot move the cursor. It is coloured if `stream` is a
// terminal, unless NO_COLOR is set.
[[nodiscard]] std::string to_terminal(const Document& document, std::FILE* stream = nullptr);

}  // namespace culprit::report

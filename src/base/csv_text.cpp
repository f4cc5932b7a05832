#include "base/csv_text.hpp"

#include "base/text.hpp"

namespace culprit {
namespace {

// Looks past apostrophes, so that text which has one of its own survives guarding and unguarding.
bool looks_like_formula(std::string_view text) {
  const auto first = text.find_first_not_of('\'');
  return first != std::string_view::npos && text.find_first_of("=+-@\t\r") == first;
}

}  // namespace

std::string csv_cell(std::string_view text) {
  const std::string guard = looks_like_formula(text) ? "'" : "";
  if (text.find_first_of(",;\"\t\r\n") == std::string_view::npos && trim(text) == text)
    return guard + std::string(text);
  std::string quoted = '"' + guard;
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && looks_like_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace culprit

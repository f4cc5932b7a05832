#include "exchange/import.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "exchange/readers.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {
namespace {

void refuse_other_files(std::string_view text) {
  const std::string hint = "save it as \"CSV UTF-8\"";
  if (text.starts_with("PK\x03\x04") || text.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("it is a spreadsheet's own file, not CSV", hint);
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    throw Error("it is UTF-16, not UTF-8", hint);
  if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
    throw error_at(line_at(text, zero), "it holds a zero byte, so it is not UTF-8 text", hint);
  }
}

bool is_data_js(std::string_view text) {
  const auto brace = text.find('{');
  if (brace == std::string_view::npos) return false;
  const std::string_view start = text.substr(0, brace);
  return formats::contains(start, "BENCHMARK_DATA") ||
         start.find_first_not_of("\ufeff \t\r\n") == std::string_view::npos;
}

}  // namespace

Error error_at(std::size_t line, const std::string& message, const std::string& hint) {
  return Error(fmt::format("line {}: {}", line, message), hint);
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

ImportedFile read_history(const std::string& text, const ImportOptions& options) {
  refuse_other_files(text);
  return is_data_js(text) ? read_data_js(text, options) : read_csv_history(text, options);
}

}  // namespace culprit::exchange

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "exchange/import.hpp"

namespace culprit::exchange {

[[nodiscard]] ImportedFile read_csv_history(std::string_view text, const ImportOptions& options);
[[nodiscard]] ImportedFile read_data_js(const std::string& text, const ImportOptions& options);

[[nodiscard]] Error error_at(std::size_t line, const std::string& message, const std::string& hint = {});

// The line of a byte of the text, from 1.
[[nodiscard]] std::size_t line_at(std::string_view text, std::size_t offset);

}  // namespace culprit::exchange

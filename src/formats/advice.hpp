#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace culprit::formats {

// A case that the format `lines` would find in the text, if all that it would find there looks like a result.
// Otherwise that format would misread the text, and must not be advised.
[[nodiscard]] std::optional<std::string> case_that_lines_would_read(std::string_view text);

}  // namespace culprit::formats

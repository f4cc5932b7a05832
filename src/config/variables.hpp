#pragma once

#include <functional>
#include <optional>
#include <string>

namespace culprit::config {

// The text with each $NAME and ${NAME} replaced by `value_of(NAME)`, or left as it is if that has none.
[[nodiscard]] std::string expand(
    const std::string& text, const std::function<std::optional<std::string>(const std::string&)>& value_of);

}  // namespace culprit::config

#pragma once

#include <cstddef>
#include <string_view>

namespace culprit {

// How many letters must be added, dropped or replaced, ignoring their case.
[[nodiscard]] std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace culprit

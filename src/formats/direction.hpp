#pragma once

#include <optional>
#include <string_view>

#include "formats/units.hpp"

namespace culprit::formats {

// Which way is better for a number, or nothing if its names do not tell. The unit speaks first, then the
// metric's name, and the case's name only where the metric has none of its own. The unit may be as it was
// written or as Culprit keeps it.
[[nodiscard]] std::optional<Better> direction_of(std::string_view unit, std::string_view metric = {},
                                                 std::string_view case_name = {});

// Whether the text is a unit of time, size or speed. "MLUPS", "ns/day" and the "x" of "1.8x" are speeds.
[[nodiscard]] bool is_known_unit(std::string_view text);

[[nodiscard]] bool names_a_speed_up(std::string_view name);

// Whether a unit that was given for all numbers cannot be that of the one with this name, as "ms" is not
// that of "speedup" or "GFLOPS".
[[nodiscard]] bool is_wrong_unit_for(std::string_view name, const Unit& unit);

}  // namespace culprit::formats

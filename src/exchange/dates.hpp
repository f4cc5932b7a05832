#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "db/database.hpp"

namespace culprit::exchange {

// How to read 01/02/2024.
enum class DateOrder { day_first, month_first };

// Reads ISO 8601, "25.10.2023", "25 Oct 2023" and git's own form, each with or without a time and an offset,
// seconds or milliseconds since 1970, and a spreadsheet's count of days. With no offset it is UTC.
// "25/10/2023" is read only with an `order`.
[[nodiscard]] std::optional<Time> parse_date(std::string_view text, std::optional<DateOrder> order = {});

// "2023-10-25T11:53:17Z".
[[nodiscard]] std::string format_date(Time time);

}  // namespace culprit::exchange

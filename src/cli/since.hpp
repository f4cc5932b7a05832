#pragma once

#include <chrono>
#include <string>

namespace culprit::cli {

// Reads a date, or an age such as "3 weeks ago" or "30d". Throws for one that has two meanings.
[[nodiscard]] std::chrono::sys_seconds read_since(const std::string& text);

}  // namespace culprit::cli

// The JSON of the commands that only read.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "config/config.hpp"

namespace culprit::web {

using Parameters = std::multimap<std::string, std::string>;

// What the command at this address, such as "history" or "jobs/17", prints for --json. Nothing if there is no
// such address. Throws for a parameter that the command would refuse as a flag.
[[nodiscard]] std::optional<std::string> api_answer(const config::Config& config, const std::string& address,
                                                    const Parameters& parameters);

}  // namespace culprit::web

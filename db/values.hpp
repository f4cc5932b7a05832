#pragma once

#include <optional>
#include <string>

#include "db/database.hpp"

namespace culprit::db {

// Named texts that outlive a job, such as the nightly's last head.
[[nodiscard]] std::optional<std::string> find_value(const Database& database, const std::string& name);
void set_value(Database& database, const std::string& name, const std::string& value);

}  // namespace culprit::db

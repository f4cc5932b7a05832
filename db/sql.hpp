#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace culprit::db {

// NULL, an integer, a real or text. A blob comes as hex digits.
using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string>;

struct SqlHandler {
  std::function<void(const std::vector<std::string>& names)> columns;  // Called once, first.
  std::function<void(const std::vector<SqlValue>& values)> row;
};

// Runs one statement of the user's over the views of docs/database.md. Throws for one that would write
// anything, here or elsewhere.
void run_sql(const std::filesystem::path& file, const std::string& sql, const SqlHandler& handler);

}  // namespace culprit::db

#pragma once

#include <filesystem>
#include <memory>

#include "db/internal/connection.hpp"
#include "db/internal/schema.hpp"

namespace culprit::db {

// Whether a write-ahead log lies beside the file: it is open, or its last user was killed.
[[nodiscard]] bool has_log(const std::filesystem::path& file);

// Database::open and Database::open_read_only, for the format that `migrations` lead to.
[[nodiscard]] std::unique_ptr<Connection> open_for_writing(const std::filesystem::path& file,
                                                           Migrations migrations = schema_migrations());
[[nodiscard]] std::unique_ptr<Connection> open_for_reading(const std::filesystem::path& file,
                                                           Migrations migrations = schema_migrations());

}  // namespace culprit::db

#pragma once

#include <span>

namespace culprit::db {

// "Culp", in the file's header.
inline constexpr int application_id = 0x43756c70;

// SQL scripts, of which the nth takes a database from format version n - 1 to n.
using Migrations = std::span<const char* const>;

// A released script never changes: a new format adds one.
[[nodiscard]] Migrations schema_migrations();

}  // namespace culprit::db

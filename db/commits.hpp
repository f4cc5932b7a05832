#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/records.hpp"

namespace culprit::db {

using Place = std::chrono::sys_time<std::chrono::microseconds>;

// What the history orders a commit by, unless it was imported. Without a time it comes last.
[[nodiscard]] Place place_of(const Commit& commit);

// Stores what the history shows of these commits and orders them by, before or after their runs.
void describe_commits(Database& database, std::span<const Commit> commits);

[[nodiscard]] std::optional<Commit> find_commit(const Database& database, const std::string& hash);

// Every stored commit along history, oldest first.
[[nodiscard]] std::vector<Commit> list_commits(const Database& database);

}  // namespace culprit::db

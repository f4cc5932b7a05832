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

// What pages show of a culprit, so that they do not need the repository.
struct Diff {
  std::string text;
  std::string forge;  // The address of its repository's commits, up to the hash. Empty if it is not known.

  CULPRIT_FIELDS(text, forge)
};

void set_diff(Database& database, const std::string& commit, const Diff& diff);

// A commit without one has no text, and the library's forge.
[[nodiscard]] Diff diff_of(const Database& database, const std::string& commit);

// The library's.
void set_forge(Database& database, const std::string& forge);
[[nodiscard]] std::string forge_of(const Database& database);

}  // namespace culprit::db

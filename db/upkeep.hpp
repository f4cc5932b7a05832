#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"

namespace culprit::db {

// From now on the history shows a case's runs, past and future, under the new name, joined with any that
// have it already. No run changes, and renaming a case to its own name undoes it.
void rename_case(Database& database, const std::string& old_name, const std::string& new_name);

// Each old name with its present one.
[[nodiscard]] std::map<std::string, std::string> list_renames(const Database& database);

// The runs that meet every condition that is given.
struct RunFilter {
  std::optional<Id> run;
  std::optional<Id> job;
  std::optional<std::string> commit;
  std::optional<std::string> workload;
  std::optional<Time> measured_since;
  std::optional<Time> measured_until;
};

// Takes runs out of the history, or puts them back. They stay in their job's journal. Returns how many
// that changed.
int set_dropped(Database& database, const RunFilter& filter, bool dropped);

// Copies the database as it stands, while others write to it, and checks the copy. `file` appears or is
// replaced only once the copy is whole.
void back_up(const Database& database, const std::filesystem::path& file);

}  // namespace culprit::db

// Looking after the history. None of these creates a database.
#pragma once

#include <filesystem>
#include <string>

#include "config/config.hpp"
#include "db/upkeep.hpp"
#include "model/upkeep.hpp"

namespace culprit::history {

// Throws if no case has the old name.
[[nodiscard]] RenameResult rename_case(const config::Config& config, const std::string& from,
                                       const std::string& to);

// The filter's commit may be any revision. Throws if the filter is empty, or changes no run.
[[nodiscard]] DropResult drop_runs(const config::Config& config, db::RunFilter filter, bool undo);

[[nodiscard]] WrittenFile back_up(const config::Config& config, const std::filesystem::path& file,
                                  bool replace);

}  // namespace culprit::history

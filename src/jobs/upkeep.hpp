// Looking after the history. None of these creates a database.
#pragma once

#include <filesystem>
#include <string>

#include "config/config.hpp"
#include "db/upkeep.hpp"
#include "report/stored.hpp"

namespace culprit::jobs {

// Throws if no case has the old name.
[[nodiscard]] report::RenameResult rename_case(const config::Config& config, const std::string& from,
                                               const std::string& to);

// The filter's commit may be any revision. Throws if the filter is empty, or changes no run.
[[nodiscard]] report::DropResult drop_runs(const config::Config& config, db::RunFilter filter, bool undo);

[[nodiscard]] report::WrittenFile back_up(const config::Config& config, const std::filesystem::path& file,
                                          bool replace);

}  // namespace culprit::jobs

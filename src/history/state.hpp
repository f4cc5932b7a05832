// What a state folder holds, and how it is opened.
#pragma once

#include <filesystem>
#include <string>

#include "config/config.hpp"
#include "db/database.hpp"
#include "git/repository.hpp"
#include "model/events.hpp"

namespace culprit::history {

[[nodiscard]] std::filesystem::path database_file(const config::Config& config);

// For writing. Makes the state folder.
[[nodiscard]] db::Database open_database(const config::Config& config);

// The repository, with its private store in the state folder.
[[nodiscard]] git::Repository open_repository(const config::Config& config, const Events& events = {});

[[nodiscard]] CommitSummary summarise(const git::Repository& repository, const std::string& commit,
                                      bool with_files);

// For an adapter that tells the user something.
[[nodiscard]] std::function<void(const std::string&)> as_messages(const Events& events);

}  // namespace culprit::history

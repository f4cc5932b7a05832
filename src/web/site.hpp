// All the pages of one state folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/config.hpp"
#include "model/upkeep.hpp"

namespace culprit::web {

// Writes every page and its assets, the overview last, and removes those of cases that are gone. Other files
// in the folder stay as they are, and an index.html that is not ours is an error.
WrittenPages write_pages(const config::Config& config, const std::filesystem::path& folder);

// Writes one job's page as a file that needs no other. An empty number names the latest job.
void write_job_page(const config::Config& config, const std::string& number,
                    const std::filesystem::path& file);

// The page at this address as it is now, for the server; or nothing if there is none.
[[nodiscard]] std::optional<std::string> live_page(const config::Config& config, const std::string& address);

}  // namespace culprit::web

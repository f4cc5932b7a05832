#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/jobs.hpp"
#include "model/jobs.hpp"

namespace culprit::watch {

// A stored result, or what a command printed for --json, in one sentence.
[[nodiscard]] std::string summary_of(const std::string& kind, const std::string& result_json);

[[nodiscard]] JobSummary summarise(const db::Job& job, const std::filesystem::path& state);

[[nodiscard]] JobList list_jobs(const db::Database& database, const std::filesystem::path& state,
                                const db::JobFilter& filter = {});

// Cancels all of these jobs or none. Throws for one that is unknown or has finished. The daemon ends a queued
// job at once; any other process ends its job after the build or the round of runs that is under way.
JobList cancel_jobs(db::Database& database, const std::filesystem::path& state,
                    const std::vector<std::string>& ids);

}  // namespace culprit::watch

// A run as the database keeps it.
#pragma once

#include <string>

#include "db/records.hpp"
#include "jobs/workspace.hpp"

namespace culprit::jobs {

[[nodiscard]] db::Run stored_run(const Workspace& workspace, const lab::RunRequest& request,
                                 const lab::Run& run, const lab::Machine& machine, const std::string& phase);

// A stored run's workload, as its place in the config.
[[nodiscard]] std::size_t workload_named(const config::Config& config, const std::string& name);

}  // namespace culprit::jobs

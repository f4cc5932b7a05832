// From a workload's settings to a command, and from its output to readings.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"
#include "lab/run_task.hpp"
#include "model/run.hpp"

namespace culprit::lab {

// Identifies what a workload measures. A change in it is a break in the workload's history.
[[nodiscard]] std::string workload_hash(const config::Config& config, const config::Workload& workload,
                                        const std::string& suite_hash);

// The workload's command, with its filter set to run only `cases`. No cases mean all.
// `format` is the one in which it reported them.
[[nodiscard]] std::string command_for(const config::Workload& workload, const std::vector<std::string>& cases,
                                      std::string_view format = {});

// A tool that exits with an error, but reports readings and says which cases failed, has run well.
[[nodiscard]] Run read_run(const config::Workload& workload, const RunOutput& output);

}  // namespace culprit::lab

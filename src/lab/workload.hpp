// From a workload's settings to a command, and from its output to readings.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "formats/reading.hpp"
#include "lab/run_task.hpp"

namespace culprit::lab {

enum class RunStatus { ok, crashed, timed_out };

// One process of one workload on one build.
struct Run {
  RunStatus status = RunStatus::ok;  // a run whose output cannot be read has crashed
  Seconds elapsed{};
  bool exited_well = false;  // with 0, whatever it printed
  std::string format;        // in which it reported, if any
  std::vector<formats::Reading> readings;
  std::vector<formats::Note> notes;
  bool timed_whole = false;  // it reported nothing, so its one reading is how long it took
  std::string failure;       // unless it is ok, what went wrong: "it exited with code 1"
  std::string hint;
  std::filesystem::path log;  // unless it is ok, what it printed
};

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

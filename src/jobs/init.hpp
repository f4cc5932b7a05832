#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "report/checkup.hpp"
#include "report/events.hpp"

namespace culprit::jobs {

struct InitRequest {
  std::filesystem::path file;
  bool overwrite = false;
  std::string build;  // these two replace the guesses
  std::vector<std::string> runs;
};

// Writes a first config for the repository that `place` names, judging by the files of its HEAD.
[[nodiscard]] report::InitResult run_init(const config::Config& place, const InitRequest& request,
                                          const report::Events& events);

}  // namespace culprit::jobs

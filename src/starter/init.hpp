#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "model/checkup.hpp"
#include "model/events.hpp"

namespace culprit::starter {

struct InitRequest {
  std::filesystem::path file;
  bool overwrite = false;
  std::string build;  // these two replace the guesses
  std::vector<std::string> runs;
};

// Writes a first config for the repository that `place` names, judging by the files of its HEAD.
[[nodiscard]] InitResult run_init(const config::Config& place, const InitRequest& request,
                                  const Events& events);

}  // namespace culprit::starter

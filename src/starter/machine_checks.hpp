// The doctor's checks of the machine.
#pragma once

#include <filesystem>
#include <vector>

#include "config/config.hpp"
#include "lab/executor.hpp"
#include "model/checkup.hpp"

namespace culprit::starter {

// Whether there is a GPU, and whether it is ours alone and at full speed.
[[nodiscard]] std::vector<Check> check_gpus(lab::Executor& executor);

// Whether a bisection's builds, each the size of `build_folder`, fit on its disk and in the cache.
[[nodiscard]] Check check_disk(const config::Config& config, const std::filesystem::path& build_folder);

}  // namespace culprit::starter

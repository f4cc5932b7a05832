// The doctor's checks of the machine.
#pragma once

#include <filesystem>
#include <vector>

#include "config/config.hpp"
#include "lab/machine.hpp"
#include "report/checkup.hpp"

namespace culprit::jobs {

// Whether there is a GPU, and whether it is ours alone and at full speed.
[[nodiscard]] std::vector<report::Check> check_gpus(const config::Config& config,
                                                    const lab::Machine& machine);

// Whether a bisection's builds, each the size of `build_folder`, fit on its disk and in the cache.
[[nodiscard]] report::Check check_disk(const config::Config& config,
                                       const std::filesystem::path& build_folder);

}  // namespace culprit::jobs

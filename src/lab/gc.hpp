#pragma once

#include "config/config.hpp"
#include "model/upkeep.hpp"

namespace culprit::lab {

// Trims the kept builds to the config's limit. Builds that a running job holds stay, and so do all timings.
[[nodiscard]] CacheReport trim_builds(const config::Config& config);

}  // namespace culprit::lab

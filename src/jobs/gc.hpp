#pragma once

#include "config/config.hpp"
#include "report/cache.hpp"

namespace culprit::jobs {

// Trims the kept builds to the config's limit. Builds that a running job holds stay, and so do all timings.
[[nodiscard]] report::CacheReport trim_builds(const config::Config& config);

}  // namespace culprit::jobs

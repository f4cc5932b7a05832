// Changes against the thresholds of the config.
#pragma once

#include <vector>

#include "config/config.hpp"
#include "model/finding.hpp"

namespace culprit::engine {

[[nodiscard]] double threshold_of(const config::Config& config, const CaseName& name);

// What is still slower or faster of the changes, once the findings are taken out.
[[nodiscard]] Changes left_by(const config::Config& config, Changes changes,
                              const std::vector<Finding>& findings);

}  // namespace culprit::engine

#include "engine/thresholds.hpp"

#include "config/case_policy.hpp"

namespace culprit::engine {

double threshold_of(const config::Config& config, const CaseName& name) {
  return config::policy_for(config, {.case_name = name.name, .metric = name.metric}).threshold;
}

Changes left_by(const config::Config& config, Changes changes, const std::vector<Finding>& findings) {
  for (auto& rest : changes) {
    const auto name = CaseName::of(rest);
    for (const auto& finding : findings) {
      if (const auto* part = find_case(finding.cases, name))
        rest = followed_by(rest, reversed(*part), threshold_of(config, name));
    }
  }
  return moved(std::move(changes));
}

}  // namespace culprit::engine

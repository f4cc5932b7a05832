#include "config/case_policy.hpp"

#include "base/text.hpp"

namespace culprit::config {

CasePolicy policy_for(const Config& config, const formats::Reading& reading) {
  CaseRule merged{
      .threshold = config.threshold, .mute = false, .metrics = config.metrics, .better = config.better};
  for (const auto& rule : config.cases) {
    if (!glob_matches(rule.glob, reading.case_name)) continue;
    if (rule.threshold) merged.threshold = rule.threshold;
    if (rule.mute) merged.mute = rule.mute;
    if (!rule.metrics.empty()) merged.metrics = rule.metrics;
    if (rule.better) merged.better = rule.better;
  }
  const bool decides = merged.metrics.empty() ? reading.decides : selected_by(merged.metrics, reading.metric);
  return {.decides = decides,
          .selected =
              config.only_cases.empty() ? !*merged.mute : selected_by(config.only_cases, reading.case_name),
          .threshold = *merged.threshold,
          .better = decides ? merged.better.value_or(reading.better) : reading.better};
}

}  // namespace culprit::config

#include "config/case_policy.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/direction.hpp"

namespace culprit::config {
namespace {

// A reading does not know its workload, so one of several is told by the case's name.
bool regex_gives_direction(const Config& config, const Reading& reading) {
  return std::ranges::any_of(config.workloads, [&](const Workload& workload) {
    const auto& regex = workload.parsing.regex;
    return regex && regex->better && (config.workloads.size() == 1 || regex->case_name == reading.case_name);
  });
}

}  // namespace

CasePolicy policy_for(const Config& config, const Reading& reading) {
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
  // Nothing is taken to be better higher without a reason.
  const bool direction_known =
      (decides && merged.better) || reading.better == Better::higher ||
      formats::direction_of(reading.unit, reading.metric, reading.case_name) == Better::lower ||
      regex_gives_direction(config, reading);
  return {.decides = decides,
          .selected =
              config.only_cases.empty() ? !*merged.mute : selected_by(config.only_cases, reading.case_name),
          .threshold = *merged.threshold,
          .better = decides ? merged.better.value_or(reading.better) : reading.better,
          .direction_known = direction_known};
}

}  // namespace culprit::config

#include "watch/nightly/levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/averages.hpp"
#include "bisect/records.hpp"
#include "config/case_policy.hpp"
#include "watch/nightly/stages.hpp"
#include "wording/words.hpp"

namespace culprit::watch {
namespace {

// A shift must be this many times the noise, so that a suite of hundreds of cases stays quiet for years.
constexpr double clear_of_noise = 4;
// A machine that looks the same may drift by this much from night to night, as the room warms and cools.
constexpr double ordinary_drift = 0.07;
// The weight of one night in what is known of the noise.
constexpr double learning_rate = 0.2;
// A bell curve's standard deviation over its median absolute deviation.
constexpr double deviations_per_mad = 1.4826;

const Level* comparable(const Levels& levels, const Level& like) {
  const auto found = std::ranges::lower_bound(levels, like.name, {}, &Level::name);
  const bool same =
      found != levels.end() && found->name == like.name && found->workload_hash == like.workload_hash;
  return same && found->value > 0 && like.value > 0 ? &*found : nullptr;
}

double limit_of(const config::Config& config, const Level& earlier, const Level& now, bool altered) {
  const double threshold = engine::threshold_of(config, now.name);
  const double least = altered ? threshold : std::max(2 * threshold, ordinary_drift);
  return std::max(std::log1p(least), clear_of_noise * std::max(earlier.noise, now.noise));
}

}  // namespace

Levels levels_of(const config::Config& config, const std::vector<Step>& steps, const std::string& commit) {
  std::map<CaseName, std::pair<Level, std::vector<double>>> by_case;
  const auto add = [&](const Run& run, const Reading& reading) {
    const auto value = bisect::summarise(reading.samples);
    if (!value || !reading.decides || !config::policy_for(config, {.case_name = reading.case_name}).selected)
      return;
    const CaseName name{run.workload, reading.case_name, reading.metric, reading.unit};
    auto& [level, values] = by_case[name];
    level = {name, run.workload_hash, reading.better == Better::higher};
    values.push_back(*value);
  };
  for (const auto* run : runs_of(steps, commit)) {
    if (run->status != RunStatus::ok) continue;
    for (const auto& reading : run->readings) add(*run, reading);
  }

  Levels levels;
  for (auto& [name, runs] : by_case) {
    auto& [level, values] = runs;
    level.value = median(values);
    for (double& value : values) value = std::abs(value - level.value);
    const double deviation = median(values);
    if (level.value > 0) level.noise = deviations_per_mad * deviation / level.value;
    levels.push_back(std::move(level));
  }
  return levels;
}

Changes shifts(const config::Config& config, const Levels& earlier, const Levels& now, bool altered) {
  Changes found;
  for (const auto& level : now) {
    const auto* before = comparable(earlier, level);
    if (before == nullptr) continue;
    const double ratio = level.value / before->value;
    const bool slower = (ratio > 1) != level.higher_is_better;
    if (std::abs(std::log(ratio)) < limit_of(config, *before, level, altered) || !(slower || altered))
      continue;
    const auto& [workload, name, metric, unit] = level.name;
    found.push_back({workload, name, metric, unit, slower ? Verdict::slower : Verdict::faster, before->value,
                     level.value, ratio});
    found.back().higher_is_better = level.higher_is_better;
    const Reading reading{.case_name = name, .metric = metric, .unit = unit, .decides = true};
    found.back().direction_known =
        level.higher_is_better || config::policy_for(config, reading).direction_known;
  }
  sort_worst_first(found);
  return found;
}

void learn_noise(const config::Config& config, const Levels& earlier, const Levels& now, Levels& head) {
  for (auto& level : head) {
    const auto *before = comparable(earlier, level), *after = comparable(now, level);
    if (before == nullptr || after == nullptr) continue;
    // One large shift must not deafen the case, but a machine that keeps on jumping should.
    const double drift =
        std::min(std::abs(std::log(after->value / before->value)), limit_of(config, *before, *after, false));
    const double tonight = std::max(drift, level.noise);
    level.noise = std::sqrt(std::lerp(before->noise * before->noise, tonight * tonight, learning_rate));
  }
}

}  // namespace culprit::watch

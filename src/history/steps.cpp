#include "history/steps.hpp"

#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "bisect/changes.hpp"

namespace culprit::history {

config::CasePolicy policy_of(const config::Config& config, const db::Series& series) {
  return config::policy_for(config, {.case_name = series.case_name,
                                     .metric = series.metric,
                                     .unit = series.unit,
                                     .better = series.better,
                                     .decides = series.decides});
}

bool higher_is_better(const config::Config& config, const db::Series& series) {
  return policy_of(config, series).better == Better::higher;
}

std::vector<Step> find_steps(const config::Config& config, const db::Series& series,
                             std::span<const db::Point> points, std::size_t series_searched) {
  std::map<std::size_t, std::vector<std::size_t>> by_setup;
  for (std::size_t point = 0; point < points.size(); ++point) by_setup[points[point].setup].push_back(point);
  const auto searches = std::max<std::size_t>(series_searched * by_setup.size(), 1);
  const bisect::ChangePolicy policy{policy_of(config, series).threshold,
                                    (1 - config.confidence) / static_cast<double>(searches)};

  std::vector<Step> steps;
  for (const auto& [setup, own] : by_setup) {
    std::vector<double> values;
    for (const auto point : own) values.push_back(points[point].value);
    for (const auto& [index, before, after] : bisect::find_changes(values, policy))
      steps.push_back(
          {own[index], own[index - 1], before, after, (after > before) != higher_is_better(config, series)});
  }
  return steps;
}

std::string difference(const db::Setup& before, const db::Setup& after) {
  std::vector<std::string> parts;
  const auto compare = [&](std::string_view noun, const std::string& from, const std::string& to) {
    if (from != to)
      parts.push_back(
          fmt::format("{} {} to {}", noun, from.empty() ? "none" : from, to.empty() ? "none" : to));
  };
  compare("driver", before.driver, after.driver);
  compare("toolchain", before.toolchain, after.toolchain);
  if (before.compilers != after.compilers && before.toolchain == after.toolchain)
    parts.emplace_back("other compilers");
  if (before.workload_hash != after.workload_hash) parts.emplace_back("a changed workload");
  return join(parts, ", ");
}

}  // namespace culprit::history

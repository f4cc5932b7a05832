// What the history says of one series: the steps in it, and its breaks.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/case_policy.hpp"
#include "db/history.hpp"

namespace culprit::history {

[[nodiscard]] config::CasePolicy policy_of(const config::Config& config, const db::Series& series);

// The config's word counts over the stored one, which may be older or imported.
[[nodiscard]] bool higher_is_better(const config::Config& config, const db::Series& series);

struct Step {
  std::size_t point = 0;     // the first at the new level
  std::size_t previous = 0;  // the last at the old one
  double before = 0;
  double after = 0;
  bool worse = false;

  [[nodiscard]] std::optional<double> ratio() const {
    return before != 0 ? std::optional(after / before) : std::nullopt;
  }
};

// Each setup's points are searched apart. The config's confidence is shared among `series_searched` series.
// Give it all the points: a step near the edge of a part has too few beside it to show.
[[nodiscard]] std::vector<Step> find_steps(const config::Config& config, const db::Series& series,
                                           std::span<const db::Point> points, std::size_t series_searched);

// "driver 550 to 580, a changed workload".
[[nodiscard]] std::string difference(const db::Setup& before, const db::Setup& after);

}  // namespace culprit::history

#include "cli/history_flags.hpp"

namespace culprit::cli {

void add_filter_flags(const Command& command, history::HistoryFilter& filter) {
  const auto picking = command.under("Picking");
  picking.option("--case", "GLOB", filter.cases, "Only these cases");
  picking.option("--metric", "GLOB", filter.metrics, "Only these metrics");
  picking.option("--workload", "GLOB", filter.workloads, "Only these workloads");
  picking.option("--testbed", "NAME", filter.testbeds, "Only this testbed; part of its name will do");
  picking.option("--range", "OLD..NEW", filter.range, "Only the commits after OLD, up to NEW");
  add_date_flags(picking, "commits", filter.since, filter.until);
}

void add_date_flags(const Command& command, const std::string& noun, std::optional<Time>& since,
                    std::optional<Time>& until) {
  command.option(
      "--since", "DATE",
      [&since](const std::string& text) { since = history::read_date(text, history::Bound::since); },
      "Only " + noun + " from this date on (UTC)");
  command.option(
      "--until", "DATE",
      [&until](const std::string& text) { until = history::read_date(text, history::Bound::until); },
      "Only " + noun + " up to this date");
}

}  // namespace culprit::cli

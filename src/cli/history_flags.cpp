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
  const auto first = [](const std::string& text) { return history::read_date(text, history::Bound::since); };
  const auto last = [](const std::string& text) { return history::read_date(text, history::Bound::until); };
  command.option("--since", "DATE", since, first, ("Only " + noun + " from this date on (UTC)").c_str());
  command.option("--until", "DATE", until, last, ("Only " + noun + " up to this date").c_str());
}

}  // namespace culprit::cli

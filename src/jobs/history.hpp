#pragma once

#include "jobs/selection.hpp"
#include "report/history.hpp"

namespace culprit::jobs {

[[nodiscard]] report::HistoryResult history(const db::Database& database, const config::Config& config,
                                            const HistoryFilter& filter);

// The steps in the series that decide, or in those of the filter's metrics. The config gives the thresholds,
// and its confidence bounds the chance of a false step in all the series together. Each setup's points are
// searched apart, so a new driver or a changed workload is never a step.
[[nodiscard]] report::ChangesResult changes(const db::Database& database, const config::Config& config,
                                            const HistoryFilter& filter);

}  // namespace culprit::jobs

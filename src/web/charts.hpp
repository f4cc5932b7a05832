// A document's charts, each as a list for charts.html. One that has too few runs to show is left out.
#pragma once

#include "history/job_record.hpp"
#include "report/document.hpp"
#include "web/render.hpp"

namespace culprit::web {

// The search that led to a finding, and the fresh runs that confirmed it.
[[nodiscard]] View charts_of(const report::FindingCharts& wanted, const history::RecordedJob& job);

// The search that measured a case on the most revisions, for a change that nobody is blamed for.
[[nodiscard]] View charts_of(const report::RangeChart& wanted, const history::RecordedJob& job);

// The leading cases in the rounds that hold both revisions.
[[nodiscard]] View charts_of(const report::RunsCharts& wanted, const history::RecordedJob& job);

}  // namespace culprit::web

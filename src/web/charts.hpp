// The figures of charts.html. Each is null if it has too few runs to show.
#pragma once

#include <string>
#include <vector>

#include "web/job_runs.hpp"
#include "web/render.hpp"

namespace culprit::web {

// `label` names the suspects.
[[nodiscard]] View range_chart(const CaseChange& change, const RangeRuns& range, const std::string& label);

// The last column is the one in question. Each is called by its revision's name.
[[nodiscard]] View runs_chart(const CaseChange& change, const std::vector<RevisionRuns>& columns,
                              const std::string& heading);

}  // namespace culprit::web

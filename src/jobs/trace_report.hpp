// From what gpu/ finds in traces to what a result holds.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/cause.hpp"
#include "gpu/instructions.hpp"
#include "report/explanation.hpp"

namespace culprit::jobs {

[[nodiscard]] report::Cause to_report(const gpu::Cause& cause);

// Adds the change in its kernel's instructions to a cause.
void add_code(report::Cause& cause, const gpu::CodeChange& change);

// The lines of `files` that a unified diff changes.
[[nodiscard]] std::vector<report::Edit> edits_in(std::string_view patch, const std::set<std::string>& files);

// Leaves the workload and the cases to the caller.
[[nodiscard]] report::TraceSummary summarise_traces(const gpu::Trace& before, const gpu::Trace& after);

}  // namespace culprit::jobs

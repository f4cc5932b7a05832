// From what gpu/ finds in traces to what a result holds.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "explain/cause.hpp"
#include "gpu/instructions.hpp"
#include "model/explanation.hpp"

namespace culprit::explain {

[[nodiscard]] culprit::Cause to_report(const Cause& cause);

// Adds the change in its kernel's instructions to a cause.
void add_code(culprit::Cause& cause, const gpu::CodeChange& change);

// The lines of `files` that a unified diff changes.
[[nodiscard]] std::vector<Edit> edits_in(std::string_view patch, const std::set<std::string>& files);

// Leaves the workload and the cases to the caller.
[[nodiscard]] TraceSummary summarise_traces(const gpu::Trace& before, const gpu::Trace& after);

}  // namespace culprit::explain

// From what gpu/ finds in traces to what a result holds.
#pragma once

#include "explain/cause.hpp"
#include "gpu/instructions.hpp"
#include "model/explanation.hpp"

namespace culprit::explain {

[[nodiscard]] culprit::Cause to_report(const Cause& cause);

// Adds the change in its kernel's instructions to a cause.
void add_code(culprit::Cause& cause, const gpu::CodeChange& change);

// Leaves the workload and the cases to the caller.
[[nodiscard]] TraceSummary summarise_traces(const gpu::Trace& before, const gpu::Trace& after);

}  // namespace culprit::explain

// From a change to the fewest hunks that carry it, and a patch that takes them back. docs/isolation.md
// explains it.
#pragma once

#include <optional>

#include "investigate/axis.hpp"

namespace culprit::investigate {

struct Isolated {
  std::optional<Isolation> isolation;
  std::optional<Remedy> remedy;
  bool finished = true;  // false if the budget ended it
};

// `steps` are what the culprit was confirmed to do, and the first is isolated. The remedy is for `bad` if it
// can be, and only for a slowdown. Throws if the culprit has too many hunks.
[[nodiscard]] Isolated isolate(const Investigation& investigation, const Culprit& culprit,
                               const Changes& steps, const Revision& bad, Caveats& caveats);

// About how many builds that takes.
[[nodiscard]] long builds_to_isolate(const Culprit& culprit, bool has_hints);

// `culprit isolate A B`.
[[nodiscard]] IsolateResult run_isolate(engine::Workspace& workspace, const std::string& before,
                                        const std::string& after);

}  // namespace culprit::investigate

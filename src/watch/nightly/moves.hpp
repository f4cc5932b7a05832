#pragma once

#include <string>
#include <vector>

#include "engine/job.hpp"
#include "engine/thresholds.hpp"
#include "model/watch.hpp"

namespace culprit::watch {

// Two heads of a branch.
struct Span {
  std::string from;
  std::string to;
  bool from_anchor = false;  // nights lie between them
};

struct Traced {
  std::vector<Move> moves;  // in the order in which they happened
  Changes unconfirmed;      // slower between the heads, but not in the search's fresh runs
  Caveats caveats;
  bool finished = true;  // if the budget ended it, `moves` are only the culprits that are confirmed so far
};

// One stage of a night: finds what brought about the `changes` between two heads. Across a force-push, a
// commit that the old head had under another hash is no move.
[[nodiscard]] Traced trace_moves(engine::Workspace& workspace, engine::Job& job, const std::string& stage,
                                 const Span& span, const Changes& changes,
                                 const std::vector<TrackedAlert>& standing);

}  // namespace culprit::watch

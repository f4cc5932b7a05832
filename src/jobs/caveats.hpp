#pragma once

#include <string>
#include <vector>

#include "bisect/conclusion.hpp"
#include "jobs/experiment.hpp"

namespace culprit::jobs {

struct Judged {
  std::vector<report::CaseChange> cases;  // the worst first
  std::vector<std::string> caveats;       // the planner's come first, in its order
  bool may_hide_a_change = false;
};

// What a search or a comparison found between the nodes `before` and `after`, with all that casts doubt on
// it.
[[nodiscard]] Judged judge(const Experiment& experiment, const std::vector<bisect::Change>& changes,
                           const std::vector<bisect::Caveat>& caveats, bisect::NodeId before,
                           bisect::NodeId after);

// Whether a stage really finished. The clock may have ended it before its planner was `done`: then the
// caveats get the one that the planner would have given.
[[nodiscard]] bool note_budget(std::vector<bisect::Caveat>& caveats, bool done);

}  // namespace culprit::jobs

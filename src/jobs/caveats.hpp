#pragma once

#include <string>
#include <vector>

#include "bisect/conclusion.hpp"
#include "jobs/experiment.hpp"

namespace culprit::jobs {

// The caveats of a search or a comparison between the nodes `before` and `after`, as sentences.
[[nodiscard]] std::vector<std::string> describe(const std::vector<bisect::Caveat>& caveats,
                                                const Experiment& experiment, bisect::NodeId before,
                                                bisect::NodeId after);

// Whether a stage really finished. The clock may have ended it before its planner was `done`: then the
// caveats get the one that the planner would have given.
[[nodiscard]] bool note_budget(std::vector<bisect::Caveat>& caveats, bool done);

}  // namespace culprit::jobs

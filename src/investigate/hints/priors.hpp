#pragma once

#include <string>

#include "engine/search.hpp"

namespace culprit::investigate {

// Weighs a range of commits by the files that each touches and by stored timings.
// Hints say where to look first and never decide: no commit gets zero.
void add_priors(engine::Workspace& workspace, const engine::Job& job, const std::string& stage,
                engine::Range& range);

}  // namespace culprit::investigate

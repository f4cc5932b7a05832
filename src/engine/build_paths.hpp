#pragma once

#include <vector>

#include "engine/workspace.hpp"

namespace culprit::engine {

// Throws if build.paths looks mistyped, which would make revisions that differ one build.
void check_build_paths(const Workspace& workspace, const std::vector<Revision>& ends);

}  // namespace culprit::engine

#pragma once

#include <string>
#include <vector>

#include "gpu/instructions.hpp"
#include "model/explanation.hpp"

namespace culprit::explain {

// One hunk of a diff, without context.
struct ChangedLines {
  std::string file;
  long line = 0;  // in the later revision
  std::string added;
  std::string removed;
};

// Those that change more than comments, at the lines that a kernel was compiled from or in a constant that
// those use.
[[nodiscard]] std::vector<Edit> edits_that_reach(const gpu::Code& kernel,
                                                 const std::vector<ChangedLines>& changes);

}  // namespace culprit::explain

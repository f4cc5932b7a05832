// Which kernels or host functions carry a change, from traces and profiles of its two sides.
#pragma once

#include <string>
#include <vector>

#include "binary/line_table.hpp"
#include "investigate/axis.hpp"

namespace culprit::investigate {

struct CodeThatRan {
  enum class Kind { kernel, native, python };

  Kind kind = Kind::kernel;
  std::string name;      // demangled
  double share = 0;      // of the change
  int architecture = 0;  // of a kernel, as it ran
  binary::Lines lines;   // on the slower side, by their paths in the repository, if a line table has them
};

// The greatest share first, and none if nothing stands out. It goes on profiling for no longer than `worth`.
// Throws if a run fails.
[[nodiscard]] std::vector<CodeThatRan> find_slow_code(const Investigation& investigation,
                                                      const Revision& before, const Revision& after,
                                                      const CaseChange& change, Seconds worth);

}  // namespace culprit::investigate

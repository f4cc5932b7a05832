// A case's runs, boiled down to differences between builds that ran side by side. Whatever the machine
// did between rounds drops out.
#pragma once

#include <vector>

#include "bisect/evidence/series.hpp"

namespace culprit::bisect {

struct Contrast {
  BuildId from;
  BuildId to;
  double shift = 0;
  double pairs = 1;  // of runs behind it
};

// Three pairs or more of the same two builds become one contrast. Fewer stay apart, because it is not yet
// clear which of them to believe. A run made alone is set against the run before it.
[[nodiscard]] std::vector<Contrast> contrasts_of(const Series& series);

}  // namespace culprit::bisect

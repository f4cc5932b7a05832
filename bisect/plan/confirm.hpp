// The builds and runs that put a site to the test.
#pragma once

#include "bisect/plan/plan.hpp"

namespace culprit::bisect {

// The next step towards proving that `site` moved the case by about `shift`. Done once that is settled.
[[nodiscard]] Plan confirm(const SearchState& search, const Site& site, CaseId id, double shift);

}  // namespace culprit::bisect

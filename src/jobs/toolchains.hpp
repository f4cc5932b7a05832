// Bisection where the ends differ in their toolchains.
#pragma once

#include <optional>
#include <vector>

#include "jobs/search_range.hpp"

namespace culprit::jobs {

// Searches the config's toolchains between the ends'. If their commits differ too, it first crosses the two,
// to see which is to blame, and then searches each axis that moved. `commits` is the range between the ends,
// or nothing if they are one commit.
[[nodiscard]] Searched search_toolchains(Job& job, const report::Revision& good, const report::Revision& bad,
                                         const std::optional<Range>& commits);

}  // namespace culprit::jobs

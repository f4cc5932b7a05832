// The axis of toolchains, alone or crossed with that of commits.
#pragma once

#include <optional>

#include "investigate/axes/commits.hpp"

namespace culprit::investigate {

// Searches the config's toolchains between the ends'. If their commits differ too, it first crosses the two,
// to see which is to blame, and then searches each axis that moved. `commits` is the range between the ends,
// or nothing if they are one commit.
[[nodiscard]] engine::Searched search_toolchains(const Investigation& investigation, const CommitSearch& ends,
                                                 const std::optional<engine::Range>& commits);

}  // namespace culprit::investigate

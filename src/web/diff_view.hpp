#pragma once

#include <string>

#include "history/sources.hpp"
#include "web/render.hpp"

namespace culprit::web {

// For diff.html. Null if no diff was kept.
[[nodiscard]] View diff_view(const std::string& title, const history::CommitSource& source,
                             const std::string& commit = "");

}  // namespace culprit::web

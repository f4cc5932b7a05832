#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace culprit::git {

// The web address that a commit's hash is added to, for a git remote whose host tells which forge it is:
// "git@github.com:me/lib.git" gives "https://github.com/me/lib/commit/". It never holds credentials.
[[nodiscard]] std::optional<std::string> commit_url_prefix(std::string_view remote);

}  // namespace culprit::git

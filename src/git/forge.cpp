#include "git/forge.hpp"

#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

namespace culprit::git {
namespace {

struct Forge {
  std::string_view in_host;
  std::string_view commit_path;
};

constexpr std::array forges{Forge{"github", "commit"},         Forge{"gitlab", "-/commit"},
                            Forge{"bitbucket.org", "commits"}, Forge{"codeberg.org", "commit"},
                            Forge{"gitea", "commit"},          Forge{"forgejo", "commit"},
                            Forge{"git.sr.ht", "commit"},      Forge{"googlesource.com", "+"}};

}  // namespace

std::optional<std::string> commit_url_prefix(std::string_view remote) {
  // An SSH port says nothing of the web server's, so only an HTTP one is kept.
  static const RE2 over_http(R"((https?)://(?:[^/]*@)?([\w.-]+(?::\d+)?)/([\w.~%/-]+?)(?:\.git)?/*)");
  static const RE2 over_ssh(
      R"((?:(?:ssh|git|git\+ssh)://(?:[^/]*@)?([\w.-]+)(?::\d+)?/|(?:[^/]*@)?([\w.-]+):)([\w.~][\w.~/-]*?)(?:\.git)?/*)");
  const std::string text(remote);
  std::string scheme = "https", host, short_form_host, path;
  if (!RE2::FullMatch(text, over_http, &scheme, &host, &path) &&
      !RE2::FullMatch(text, over_ssh, &host, &short_form_host, &path)) {
    return std::nullopt;
  }
  host += short_form_host;
  if (host.find('.') == std::string::npos) return std::nullopt;  // an alias in the user's SSH settings
  for (const auto& forge : forges) {
    if (host.find(forge.in_host) != std::string::npos)
      return fmt::format("{}://{}/{}/{}/", scheme, host, path, forge.commit_path);
  }
  return std::nullopt;
}

}  // namespace culprit::git

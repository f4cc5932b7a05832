#include "git/forge.hpp"

#include <gtest/gtest.h>

namespace culprit::git {
namespace {

TEST(Forge, EverySpellingOfARemoteLeadsToTheSamePage) {
  for (const auto* remote :
       {"https://github.com/me/lib", "https://github.com/me/lib.git/", "git@github.com:me/lib.git",
        "ssh://git@github.com:22/me/lib.git", "https://me:secret@github.com/me/lib.git"}) {
    EXPECT_EQ(commit_url_prefix(remote), "https://github.com/me/lib/commit/") << remote;
  }
}

TEST(Forge, EachForgeHasItsOwnPath) {
  EXPECT_EQ(commit_url_prefix("http://gitlab.example.org:8080/a/b/lib.git"),
            "http://gitlab.example.org:8080/a/b/lib/-/commit/");
  EXPECT_EQ(commit_url_prefix("git@bitbucket.org:me/lib.git"), "https://bitbucket.org/me/lib/commits/");
}

TEST(Forge, ARemoteThatDoesNotTellGetsNoLink) {
  for (const auto* remote :
       {"", "/srv/github.com/lib", "file:///github.com/lib", "https://git.example.org/github/lib",
        "github-work:me/lib", "https://github.com/me/\"><b>"}) {
    EXPECT_EQ(commit_url_prefix(remote), std::nullopt) << remote;
  }
}

}  // namespace
}  // namespace culprit::git

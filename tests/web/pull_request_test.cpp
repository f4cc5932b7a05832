// The example workflow's own steps, with the real program and a `gh` that keeps comments in a folder.
#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include "base/files.hpp"
#include "support/project.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* fake_gh = R"sh(#!/bin/sh
for word; do case $word in body=@*) body=${word#body=@} ;; repos/*) address=$word ;; esac; done
case "$* $address" in
  *POST*issues/7/comments) cp "$body" "$COMMENTS/$(($(ls "$COMMENTS" | wc -l) + 1))" ;;
  *PATCH*issues/comments/*) cp "$body" "$COMMENTS/${address##*/}" ;;
  *--paginate*issues/7/comments) ls "$COMMENTS" ;;
  *) exit 1 ;;
esac
)sh";

class PullRequest : public testing::Test, protected test::Project {
 protected:
  // The branch starts at 100 us. The base has since become faster, which is not the branch's fault.
  void SetUp() override {
    const auto start = repository.commit(
        {{"config.yaml", "workloads: [{name: bench, run: cat timings}]\n"}, {"timings", "copy 100 us\n"}});
    repository.git("update-ref refs/remotes/origin/main " + repository.commit({{"timings", "copy 50 us\n"}}));
    repository.git("checkout -q --detach " + start);
    write_file(folder / "bin/gh", fake_gh);
    std::filesystem::permissions(folder / "bin/gh", std::filesystem::perms::owner_all);
    make_folders(folder / "comments");
  }

  // Returns what the gate is given.
  std::string push(const std::string& timings) {
    repository.commit({{"timings", timings}});
    const auto workflow = YAML::LoadFile(EXAMPLES_FOLDER "/github-pull-request.yml");
    for (const auto& step : workflow["jobs"]["compare"]["steps"]) {
      if (!step["run"] || step["if"]) continue;
      write_file(folder / "step", step["run"].as<std::string>());
      const auto done = run(R"(top=$(dirname "$PWD")
          PATH=$top/bin:$PATH HOME=$top RUNNER_TEMP=$top COMMENTS=$top/comments BASE=main NUMBER=7 \
          GITHUB_REPOSITORY=me/lib GITHUB_OUTPUT=$top/output GITHUB_STEP_SUMMARY=$top/summary bash -e "$top/step")");
      EXPECT_EQ(done.code, 0) << done.err;
    }
    return last_lines(folder / "output", 1);
  }

  [[nodiscard]] std::string comment() const {
    EXPECT_FALSE(std::filesystem::exists(folder / "comments/2"));
    return read_file(folder / "comments/1");
  }
};

TEST_F(PullRequest, OneCommentFollowsASlowdownAndItsFix) {
  EXPECT_THAT(push("copy 130 us\n"), StartsWith("status=1"));
  EXPECT_THAT(comment(), StartsWith("<!-- culprit -->\n### Slower: "));
  EXPECT_THAT(comment(), HasSubstr("| `copy` | 100.0 us | 130.0 us | **+30.0%** |"));
  EXPECT_THAT(read_file(folder / "summary"), HasSubstr("**+30.0%**"));
  EXPECT_THAT(read_file(folder / "culprit/junit.xml"), HasSubstr(R"(failures="1")"));
  EXPECT_THAT(read_file(folder / "culprit/evidence.html"), HasSubstr("made copy 30.0% slower"));

  EXPECT_THAT(push("copy 100.1 us\n"), StartsWith("status=0"));
  EXPECT_THAT(comment(), HasSubstr("### Same: "));
  EXPECT_THAT(comment(), Not(HasSubstr("Slower")));
}

TEST_F(PullRequest, AnErrorIsToldAndDoesNotPass) {
  repository.commit({{"config.yaml", "treshold: 5%\n"}});
  EXPECT_THAT(push("copy 101 us\n"), StartsWith("status=2"));
  EXPECT_THAT(comment(), HasSubstr("The comparison failed"));
}

}  // namespace
}  // namespace culprit

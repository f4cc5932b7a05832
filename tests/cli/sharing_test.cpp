// Several commands at once on one state folder.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "faulty_project.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;

using Sharing = test::FaultyProject;

TEST_F(Sharing, ABisectANightlyQueriesAndGcAllWork) {
  const auto done = run(fmt::format(R"(
    export HERE=$(dirname "$PWD"); touch ../pid
    git branch night {}; culprit nightly --branch night; git branch -f night main
    {{ culprit nightly --branch night >../night 2>&1; echo $? >../night-code; }} &
    until [ -e ../night-code ] && [ -e ../bisected ]; do
      for query in history jobs alerts changes 'gc --limit 1KiB' 'backup ../copy.db --force'; do
        culprit $query >/dev/null 2>>../troubles || echo $query failed >>../troubles
      done
    done &
    {}; code=$?; touch ../bisected; wait; exit $code)",
                                    commits.front(), bisect()));
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr(commits[planted]));
  EXPECT_EQ(read_file(folder / "night-code"), "1\n") << read_file(folder / "night");
  EXPECT_EQ(ask("SELECT commit_hash FROM alerts"), commits[planted]);
  EXPECT_EQ(read_file(folder / "troubles"), "");
  EXPECT_EQ(ask("SELECT count(*) FROM runs WHERE status != 'ok'"), "0");
}

TEST_F(Sharing, TwoJobsThatStartOnAnEmptyStateFolderBuildEachCommitOnce) {
  const auto done = run(fmt::format("{} >/dev/null & {} && wait $!", bisect("--threshold 3"), bisect()));
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_EQ(std::to_string(builds_started()), ask("SELECT count(DISTINCT commit_hash || copy) FROM builds"));
}

TEST_F(Sharing, TheSameJobTwiceAtOnceIsRefused) {
  on_build("= 1", R"(touch "$HERE/started"; until [ -e "$HERE/refused" ]; do sleep 0.01; done)");
  const auto second = run(fmt::format(R"({0} >../first &
    until [ -e ../started ]; do sleep 0.01; done
    {0}; code=$?; touch ../refused; wait; exit $code)",
                                      bisect()));
  expect_error(second, "another process is working on the same job", "culprit jobs");
  expect_found({0, read_file(folder / "first")});
}

}  // namespace
}  // namespace culprit

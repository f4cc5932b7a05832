// `culprit report` and `culprit show` on each kind of job. tests/web/browser has what needs a browser.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/project.hpp"

namespace culprit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Report : public testing::Test, protected test::Project {
 protected:
  void SetUp() override {
    add_commits(8, [](int i) { return i < 5 ? "copy 100 us" : "copy 150 us"; });
  }

  // Runs a job, and returns what its page shows.
  std::string page_of(const std::string& job, int expected_code) const {
    const auto done = run("culprit " + job);
    EXPECT_EQ(done.code, expected_code) << done.err;
    EXPECT_EQ(run("culprit report --out ../site").err, "");
    return read_file(folder / "site/jobs/1.html");
  }

  std::string markdown() const { return run("culprit show --markdown").out; }
};

TEST_F(Report, ANarrowedFindingNamesItsSuspectsAndNoCulprit) {
  const auto page = page_of("bisect HEAD~7 HEAD --run 'cat timings' --build '! grep -x 4 number'", 3);
  EXPECT_THAT(page, AllOf(HasSubstr("one of 2 commits"), HasSubstr("does not build"), HasSubstr(">suspect<"),
                          HasSubstr(R"(data-role="runs")"), Not(HasSubstr(">culprit<"))));
  EXPECT_THAT(markdown(), AllOf(HasSubstr(commits[4] + " Change 4"), HasSubstr(commits[5] + " Change 5")));
}

TEST_F(Report, AFindingAboutAToolchainSetsTheTwoSideBySide) {
  write_file(repository.path() / "config.yaml", R"(
workloads: [{name: bench, run: echo copy $TIME us}]
toolchains: [{name: old, env: {TIME: "100"}}, {name: new, env: {TIME: "150"}}]
)");
  EXPECT_THAT(page_of("bisect main@old main@new", 0),
              AllOf(HasSubstr("made copy 50.0% slower"), HasSubstr("name&quot;:&quot;old&quot;")));
}

TEST_F(Report, SeveralRevisionsGetATableEach) {
  const auto page = page_of("compare HEAD~7 HEAD~6 HEAD --run 'cat timings' --junit ../junit.xml", 1);
  EXPECT_THAT(page, HasSubstr("HEAD: geometric mean +50.0%"));
  EXPECT_THAT(markdown(), HasSubstr("#### HEAD: geometric mean +50.0%"));
  EXPECT_THAT(read_file(folder / "junit.xml"),
              HasSubstr(R"(name="HEAD against HEAD~7" tests="1" failures="1")"));
}

TEST_F(Report, AFailedJobShowsItsLogAsText) {
  const auto page =
      page_of(R"(bisect HEAD~7 HEAD --run true --build 'printf "\74/script\76\7\n"; false')", 2);
  EXPECT_THAT(page, AllOf(HasSubstr("&lt;/script&gt;"), Not(HasSubstr("\a"))));
  EXPECT_THAT(markdown(), AllOf(HasSubstr("### Job 1: failed\n\n```\n"), Not(HasSubstr("\a"))));
}

TEST_F(Report, LeavesSomebodyElsesSiteAlone) {
  write_file(folder / "site/index.html", "Ours");
  const auto done = run("culprit report --out ../site");
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("index.html is not one of Culprit's pages"));
  EXPECT_EQ(read_file(folder / "site/index.html"), "Ours");
}

TEST_F(Report, WritesAPageIntoAPipe) {
  const auto done = run(R"(culprit run HEAD --run 'cat timings' >/dev/null; mkfifo ../pipe
                           timeout 100 cat ../pipe & culprit show --html ../pipe >/dev/null; wait; test -p ../pipe)");
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("<h1>Measured 1 revision"));
}

}  // namespace
}  // namespace culprit

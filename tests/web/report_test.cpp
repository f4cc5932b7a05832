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

  std::string overview() const { return read_file(folder / "site/index.html"); }
  std::string markdown() const { return run("culprit show --markdown").out; }
};

TEST_F(Report, ANarrowedFindingNamesItsSuspectsAndNoCulprit) {
  const auto page = page_of("bisect HEAD~7 HEAD --run 'cat timings' --build '! grep -x 4 number'", 3);
  EXPECT_THAT(page, AllOf(HasSubstr("one of 2 commits"), HasSubstr("does not build"), HasSubstr(">suspect<"),
                          HasSubstr(R"(data-role="runs")"), Not(HasSubstr(">culprit<"))));
  EXPECT_THAT(markdown(), AllOf(HasSubstr(commits[4] + " Change 4"), HasSubstr(commits[5] + " Change 5")));
}

TEST_F(Report, TheOverviewNeverTakesASuspectForTheCulprit) {
  std::ignore = page_of("bisect HEAD~7 HEAD --run 'cat timings' --skip HEAD~5..HEAD~1", 3);
  EXPECT_THAT(overview(), AllOf(HasSubstr("one of 5 commits up to " + commits[7].substr(0, 7)),
                                Not(HasSubstr("· confirmed"))));

  std::ignore = page_of("bisect HEAD~7 HEAD --run 'cat timings'", 0);
  std::ignore = page_of("bisect HEAD~7 HEAD --run 'cat timings' --skip HEAD~5..HEAD~1", 3);
  EXPECT_THAT(overview(),
              AllOf(HasSubstr("<small>" + commits[5].substr(0, 7)), Not(HasSubstr("commits up to"))));
}

TEST_F(Report, ToolchainsStandInTheirOrderAndOffTheTimeline) {
  write_file(repository.path() / "config.yaml", R"(
workloads: [{name: bench, run: "echo copy ${TIME:-100} us"}]
toolchains: [{name: "2.9", env: {TIME: "100"}}, {name: "2.10", env: {TIME: "150"}}, {name: "2.11", env: {TIME: "150"}}]
)");
  const auto page = page_of("bisect main@2.9 main@2.11", 0);
  EXPECT_THAT(page,
              AllOf(HasSubstr("made copy 50.0% slower"), HasSubstr("the 3 toolchains that were measured"),
                    HasSubstr(R"(data-role="runs")"), HasSubstr(">culprit<"), Not(HasSubstr("0 commits"))));
  EXPECT_LT(page.find("@2.9</span>"), page.find("@2.10</span>"));

  EXPECT_THAT(run("culprit run HEAD~3..HEAD && culprit report --out ../site && cat ../site/cases/*").out,
              AllOf(HasSubstr("Left out: 3 points"), Not(HasSubstr("toolchain none to"))));
}

TEST_F(Report, SeveralRevisionsGetOneTable) {
  const auto page = page_of("compare HEAD~7 HEAD~6 HEAD --run 'cat timings' --junit ../junit.xml", 1);
  EXPECT_THAT(page, AllOf(HasSubstr(">geometric mean</th>"), HasSubstr("HEAD: geometric mean +50.0%")));
  EXPECT_THAT(markdown(), HasSubstr(R"(|  | HEAD\~7 | HEAD\~6 | HEAD |
|:--|--:|--:|--:|
| `copy` | 100.0 us | +0.00%\~ | **+50.0%** |
| **geometric mean** |  | **+0.00%** | **+50.0%** |
)"));
  EXPECT_THAT(read_file(folder / "junit.xml"),
              HasSubstr(R"(name="HEAD against HEAD~7" tests="1" failures="1")"));
}

TEST_F(Report, ADoctorsJobHasItsAnswerAndItsChecks) {
  const auto page = page_of("doctor --run 'echo \"<oops>\"; false'", 2);
  EXPECT_THAT(page, AllOf(HasSubstr("<h1>Not ready: 1 check failed"), HasSubstr("| &lt;oops&gt;")));
  EXPECT_THAT(markdown(), HasSubstr("| run | **failed** |"));
}

TEST_F(Report, ANightShowsASlowdownThatNoCommitIsBlamedFor) {
  ASSERT_EQ(run("culprit nightly --branch main --run 'cat timings'").code, 0);
  add_commits(20, [](int i) { return "copy " + std::to_string(143 + i) + " us"; });
  std::ignore = page_of("nightly --branch main --run 'cat timings' --seed 1", 1);
  EXPECT_THAT(read_file(folder / "site/jobs/2.html"),
              AllOf(HasSubstr(">slower</span> Regression: "), HasSubstr(R"(data-role="range")")));
}

TEST_F(Report, AStepIsNeitherBetterNorWorseWhereNobodyKnowsWhichWayIs) {
  const auto done = run(R"(echo commit,score >../scores.csv
      for i in $(seq 10 49); do echo c$i,$((i < 30 ? 1000 + i % 3 : 1500 + i % 3)); done >>../scores.csv
      culprit import ../scores.csv && culprit report --out ../site && cat ../site/cases/*)");
  ASSERT_EQ(done.code, 0) << done.err;
  for (const auto& page : {done.out, overview()})
    EXPECT_THAT(page, AllOf(HasSubstr("% rose<"), Not(HasSubstr("% worse"))));
}

TEST_F(Report, AFileThatCannotBeWrittenIsAnErrorBeforeTheWork) {
  for (const std::string flag : {"--junit .", "--html timings/job.html"})
    EXPECT_EQ(run("culprit compare HEAD~7 HEAD --run 'cat timings' " + flag).code, 2) << flag;
  EXPECT_THAT(run("culprit show").err, HasSubstr("there is no job"));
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

TEST_F(Report, RemovesOnlyItsOwnPagesOfWhatIsGone) {
  std::ignore = page_of("run HEAD --run 'cat timings'", 0);
  write_file(folder / "site/cases/notes.html", "Ours");
  EXPECT_EQ(run("culprit report --out ../site/ --state ../empty >/dev/null; find ../site/cases ../site/jobs "
                "-type f")
                .out,
            "../site/cases/notes.html\n");
}

TEST_F(Report, WritesAPageIntoAPipe) {
  const auto done = run(R"(culprit run HEAD --run 'cat timings' >/dev/null; mkfifo ../pipe
                           timeout 100 cat ../pipe & culprit show --html ../pipe >/dev/null; wait; test -p ../pipe)");
  EXPECT_EQ(done.code, 0) << done.err;
  EXPECT_THAT(done.out, HasSubstr("<h1>Measured 1 revision"));
}

}  // namespace
}  // namespace culprit

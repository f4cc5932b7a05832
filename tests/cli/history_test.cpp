// The commands on the stored history, as a user runs them. The workloads print exact values.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "support/project.hpp"

namespace culprit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class History : public testing::Test, protected test::Project {
 protected:
  std::string output_of(const std::string& script) const {
    const auto done = run(script);
    EXPECT_EQ(done.code, 0) << script << "\n" << done.err;
    return done.out;
  }

  std::string error_of(const std::string& script) const {
    const auto done = run(script);
    EXPECT_EQ(done.code, 2) << script;
    return done.err;
  }

  // The commit column of a query's points, as one line.
  std::string commits_of(const std::string& arguments) const {
    return output_of("culprit history --csv " + arguments +
                     " >points && tail -n +2 points | cut -d, -f1 | xargs");
  }

  // Ten commits c0 to c9, a day apart. From c5 on, copy is 50% slower and scan 1% slower.
  void write_history() const {
    std::string text = "commit,date,copy,scan\n";
    for (int i = 0; i < 10; ++i)
      text += fmt::format("c{},2024-03-1{}T12:00,{}\n", i, i, i < 5 ? "200,100" : "300,101");
    write_file(repository.path() / "old.csv", text);
  }

  void import_history() const {
    write_history();
    output_of("culprit import old.csv --unit us");
  }
};

TEST_F(History, MeasuredCommitsGiveAStepWhoseCommandFindsTheCulprit) {
  add_commits(9, [](int i) { return i < 5 ? "copy 200 us" : "copy 300 us"; });
  write_file(repository.path() / "config.yaml", "workloads: [{name: bench, run: cat timings}]\n");
  output_of("git tag v1 HEAD~2 && culprit run HEAD~8..HEAD");

  EXPECT_THAT(output_of("culprit changes --json"),
              AllOf(HasSubstr(R"("commit":")" + commits[5] + R"(","case":"copy","metric":"time")"),
                    HasSubstr(R"("before":0.0002,"after":0.0003)")));
  EXPECT_THAT(output_of("eval $(culprit changes | grep 'culprit bisect')"),
              HasSubstr("Found: " + commits[5].substr(0, 7)));
  EXPECT_EQ(commits_of("--range v1.."), commits[7] + " " + commits[8] + "\n");
  EXPECT_THAT(output_of("culprit history copy"), AllOf(HasSubstr("300.0 us ┤"), HasSubstr("+50.0%")));
}

TEST_F(History, ARangeShowsTheStepsAtItsEdgesAndNoneBeyond) {
  import_history();
  for (const std::string part : {"--range c4..", "--range ..c5", "--since 2024-03-15 --until 2024-03-15"})
    EXPECT_THAT(output_of("culprit changes --json " + part), HasSubstr(R"("commit":"c5")")) << part;
  for (const std::string part : {"--range c5..", "--range ..c4"})
    EXPECT_THAT(output_of("culprit changes " + part), HasSubstr("No step found")) << part;
}

TEST_F(History, TheConfigSaysWhichWayAStoredSeriesIsBetter) {
  import_history();
  write_file(repository.path() / "config.yaml",
             "workloads: [{run: cat timings}]\ncases: {copy: {better: higher}}\n");
  EXPECT_THAT(output_of("culprit changes"), HasSubstr("0 for the worse"));
  EXPECT_THAT(output_of("culprit history copy"), HasSubstr("higher is better"));
}

TEST_F(History, CommitsFollowTheirParentsWhateverTheirDatesOrAFilesRowsSay) {
  add_commits(1, [](int) { return "copy 200 us"; });
  const auto in_order = output_of(R"(
    for year in 2024 2021 2021 2099 2025; do
      GIT_COMMITTER_DATE="$year-01-01T00:00:00Z" git commit -q --allow-empty -m "In $year"
      git rev-parse HEAD
    done | xargs)");
  output_of("culprit run HEAD~2..HEAD HEAD~5..HEAD~2 --run 'cat timings'");
  EXPECT_EQ(commits_of(""), in_order);

  output_of("{ echo commit,copy; git log -5 --format=%H,1 | sort; } | culprit import - --state imported");
  EXPECT_EQ(commits_of("--state imported"), in_order);
}

TEST_F(History, AChangedWorkloadIsABreakAndNoStep) {
  add_commits(9, [](int) { return "copy 200 us"; });
  output_of(
      "culprit run HEAD~8..HEAD~4 --run 'cat timings' && culprit run HEAD~4..HEAD --run 'echo copy 900 us'");
  EXPECT_THAT(output_of("culprit history"),
              HasSubstr("break at " + commits[5].substr(0, 7) + ": a changed workload"));
  EXPECT_THAT(output_of("culprit changes"),
              AllOf(HasSubstr("No step"), HasSubstr("workload changed in 1 series")));
}

TEST_F(History, AnImportNeedsNoRepositoryAndAddsNothingTheSecondTime) {
  write_history();
  const std::string elsewhere = "cp old.csv .. && cd .. && ";
  EXPECT_THAT(output_of(elsewhere + "culprit import old.csv --unit us --json"),
              HasSubstr(R"("added":20,"known":0)"));
  EXPECT_THAT(output_of(elsewhere + "culprit import - --unit us --json <old.csv"),
              HasSubstr(R"("added":0,"known":20)"));
  EXPECT_THAT(output_of(elsewhere + "culprit history scan --range c8.. --json"),
              AllOf(HasSubstr(R"({"schema":1,"series":[{"case":"scan","metric":"time","unit":"s")"),
                    HasSubstr(R"("points":[{"commit":"c9","value":0.000101,)")));
}

TEST_F(History, AnImportsShortHashesAreCompletedFromTheRepository) {
  add_commits(2, [](int) { return "scan 3 us"; });
  write_file(folder / "old.csv",
             fmt::format("commit,scan\n{0:.7},1\n{0:.9},1.5\n{1:.8},2\nabcdef0,4\n", commits[0], commits[1]));
  EXPECT_THAT(output_of("culprit import ../old.csv --unit us --json"), HasSubstr(R"("commits":3)"));
  EXPECT_THAT(output_of("culprit history scan --json"),
              AllOf(HasSubstr(commits[0]), HasSubstr(commits[1]), HasSubstr(R"("abcdef0")")));

  output_of("cd .. && culprit import old.csv --unit us --state apart");
  EXPECT_THAT(output_of("culprit import ../old.csv --unit us --state ../apart"), HasSubstr("Nothing new"));
}

TEST_F(History, AFaultInTheLastLineImportsNothing) {
  write_history();
  EXPECT_THAT(error_of("echo c10,,fast,1 >>old.csv && culprit import old.csv"),
              HasSubstr("old.csv: line 12"));
  EXPECT_THAT(output_of("culprit history"), HasSubstr("The history is empty"));
}

TEST_F(History, ExportThenImportLosesNothingAndAddsNothingAtHome) {
  add_commits(3, [](int i) { return fmt::format("=copy {0}.1 us\n=copy {0}.7 us\nscan 3 GB/s", i + 1); });
  output_of("culprit run HEAD~2..HEAD --run 'cat timings'");
  const auto history = output_of("culprit history --json");
  for (const char* file : {"all.csv", "data.js"}) {
    EXPECT_THAT(output_of(fmt::format("culprit export {0} && culprit import {0}", file)),
                HasSubstr("Nothing new"));
    EXPECT_EQ(
        output_of(fmt::format(
            "culprit import {0} --state {0}.state >/dev/null && culprit history --json --state {0}.state",
            file)),
        history);
    EXPECT_EQ(output_of(fmt::format("culprit export --state {}.state", file)),
              read_file(repository.path() / "all.csv"));
  }
}

TEST_F(History, FiltersPickCommitsByRangeAndDate) {
  import_history();
  EXPECT_EQ(commits_of("'co*' --range c2..c4"), "c3 c4\n");
  EXPECT_EQ(commits_of("copy --since 2024-03-13 --until '14 March 2024'"), "c3 c4\n");
  EXPECT_EQ(output_of("culprit export --format wide --case scan --range ..c0"),
            "commit,date,scan (s)\nc0,2024-03-10T12:00:00Z,0.0001\n");
  EXPECT_THAT(error_of("culprit history cop"), AllOf(HasSubstr("no case matches"), HasSubstr("\"copy\"")));
  EXPECT_THAT(error_of("culprit history --range c4..c2"), HasSubstr("older end first"));
  EXPECT_THAT(error_of("culprit history --since 2025-01-01"), HasSubstr("runs from 2024-03-10"));
  EXPECT_THAT(error_of("culprit history --since 01/02/2024"), HasSubstr("not a clear date"));
}

TEST_F(History, ChangesKeepToEachCasesThreshold) {
  import_history();
  EXPECT_THAT(output_of("culprit changes"),
              AllOf(HasSubstr("copy"), Not(HasSubstr("scan")), HasSubstr("culprit bisect c4 c5")));
  write_file(repository.path() / "config.yaml", "cases: {copy: {threshold: 60%}}\n");
  EXPECT_THAT(output_of("culprit changes --threshold 0.5"), AllOf(Not(HasSubstr("copy")), HasSubstr("scan")));
}

TEST_F(History, TwoTestbedsStandSideBySide) {
  import_history();
  output_of("printf 'commit,copy\\nc9,150\\n' | culprit import - --unit us --testbed 'NVIDIA H200'");
  EXPECT_THAT(output_of("culprit history copy"), testing::ContainsRegex("c9 +300.0 us +150.0 us +-50.0%"));
  EXPECT_EQ(commits_of("--testbed h200"), "c9\n");
}

TEST_F(History, RenamingAndDroppingCanBeUndone) {
  import_history();
  const auto before = output_of("culprit export");
  output_of("culprit rename copy copy/f32 && culprit drop --commit c8");
  EXPECT_EQ(commits_of("copy/f32 --range c6.."), "c7 c9\n");
  EXPECT_EQ(output_of("culprit sql 'SELECT DISTINCT case_name FROM history ORDER BY 1' --csv"),
            "case_name\ncopy/f32\nscan\n");
  output_of("culprit rename copy copy && culprit drop --commit c8 --undo");
  EXPECT_EQ(output_of("culprit export"), before);
  EXPECT_THAT(error_of("culprit drop"), HasSubstr("say which runs"));
  EXPECT_THAT(error_of("culprit rename cpy copy"), HasSubstr("no case \"cpy\""));
}

TEST_F(History, UsersTextStaysText) {
  write_file(repository.path() / "odd.csv", "commit,case,value\n$(touch x),=A1\x1b[2J,1\n");
  output_of("culprit import odd.csv");
  for (const char* query : {"history", "sql 'SELECT * FROM samples'"}) {
    EXPECT_THAT(output_of(fmt::format("culprit {}", query)), HasSubstr("=A1\\x1b[2J"));
    EXPECT_THAT(output_of(fmt::format("culprit {} --csv", query)), HasSubstr(",'=A1"));
  }
}

TEST_F(History, ABackupRestoresAndIsNotReplacedUnasked) {
  EXPECT_THAT(error_of("culprit backup early.db"), HasSubstr("there is no database"));
  import_history();
  output_of("mkdir restored && culprit backup restored/culprit.db");
  EXPECT_EQ(
      output_of("culprit sql 'SELECT count(*) AS n, NULL AS none FROM samples' --json --state restored"),
      R"({"schema":1,"columns":["n","none"],"rows":[[20,null]]})"
      "\n");
  EXPECT_THAT(error_of("culprit backup old.csv"), HasSubstr("--force"));
  EXPECT_THAT(error_of("culprit export restored/culprit.db --state restored"), HasSubstr("must not replace"));
}

TEST_F(History, QueriesCreateNoStateFolder) {
  output_of(
      "export S=--state=none; culprit history $S && culprit changes $S && culprit export $S && culprit sql "
      "'SELECT 1' $S && test ! -e none");
}

}  // namespace
}  // namespace culprit

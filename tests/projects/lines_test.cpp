// From a culprit to its lines and a patch, with a real compiler and real git.
#include <fmt/core.h>

#include "fixture.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;
using Sources = std::map<std::string, std::string>;

class GuiltyLines : public ProjectTest {
 protected:
  GuiltyLines() {
    write_config("build: make -s\nworkloads: [run: ./bench]\n");
    commits.push_back(repository.commit(library(false)));
  }

  // The slow commit has two hunks in each of three more files, and a helper that its guilty line needs.
  static Sources library(bool is_slow, const std::string& above_spin = "") {
    Sources files{
        {".gitignore", "config.yaml\n"},
        {"Makefile",
         "CFLAGS = -O1 -Werror=implicit-function-declaration\nbench: bench.o spin.o a.o b.o z.o\n\tcc $^ -o "
         "$@\n\tsleep 0.8\n"},
        {"bench.c",
         "#include <stdio.h>\nint spin(void);\nint main(void) { printf(\"spin %d0 ms\\n\", spin()); }\n"},
        {"spin.c",
         fmt::format(
             "{}int more(void);\n\nint spin(void) {{\n  int rounds = {};\n"
             "  for (volatile long i = 0; i < rounds * 8000000L; ++i) continue;\n  return rounds;\n}}\n",
             above_spin, is_slow ? "more()" : "1")}};
    for (const std::string name : {"a", "b", "z"})
      files[name + ".c"] = fmt::format("int {0}1 = {1:d};\n\nint {0}2 = {1:d};\n\n", name, is_slow);
    if (is_slow) files["z.c"] += "int more(void) { return 4; }\n";
    return files;
  }

  static std::vector<std::string> places(const Isolation& isolation) {
    std::vector<std::string> all;
    for (const auto& [file, line, lines, needed] : isolation.hunks)
      all.push_back(fmt::format("{}:{}+{}{}", file, line, lines, needed ? " needed" : ""));
    return all;
  }
};

TEST_F(GuiltyLines, ThePatchAppliesOnTheBadEndWhereTheRevertConflicts) {
  commits.push_back(repository.commit(library(true), "Squashed <script>"));
  ASSERT_EQ(run("git mv spin.c hot.c && sed -i s/spin.o/hot.o/ Makefile").code, 0);
  repository.commit(
      {{"hot.c", library(true, "// New\n// lines.\n").at("spin.c")}, {"a.c", "int rewritten;\n"}});
  const auto before = run("git status --porcelain; git for-each-ref; git count-objects").out;
  const auto finding = bisect(commits[0] + " main --isolate always --revert always").findings.at(0);
  EXPECT_EQ(run("git status --porcelain; git for-each-ref; git count-objects").out, before);
  EXPECT_THAT(finding.revert.value().conflicts, testing::ElementsAre("a.c"));
  EXPECT_THAT(places(finding.isolation.value()), testing::ElementsAre("spin.c:4+1", "z.c:5+1 needed"));
  EXPECT_EQ(finding.isolation->of, 8);
  EXPECT_NEAR(finding.remedy.value().recovered.value(), 1, 1e-9);
  EXPECT_EQ(run(fmt::format("'{}'/bench", finding.isolation->builds.at(0))).out, "spin 10 ms\n");
  EXPECT_THAT(run("culprit show").out,
              testing::AllOf(HasSubstr("+  int rounds = more();"), HasSubstr("only your own")));
  EXPECT_THAT(run("culprit show --markdown").out, HasSubstr("```diff\n@@ spin.c"));
  EXPECT_THAT(run("culprit show --html ../page >/dev/null; cat ../page").out,
              HasSubstr("The patch for main"));
  EXPECT_EQ(run("culprit show --patch | git apply && make -s && ./bench").out, "spin 10 ms\n");
}

TEST_F(GuiltyLines, WhereTheLinesThemselvesWereRewrittenThePatchIsForTheCulprit) {
  commits.push_back(repository.commit(library(true)));
  ASSERT_EQ(run("sed -i 's/= more()/= 0 + more()/' spin.c").code, 0);
  repository.commit({});
  const auto remedy = bisect(commits[0] + " main --isolate always").findings.at(0).remedy.value();
  EXPECT_THAT(remedy.conflicts, testing::ElementsAre("spin.c"));
  EXPECT_EQ(remedy.onto_commit, commits[1]);
  EXPECT_THAT(run("culprit show").out, HasSubstr("On the bad end a patch conflicts in spin.c"));
  EXPECT_EQ(run("git checkout -q main~1 && culprit show --patch | git apply && make -s && ./bench").out,
            "spin 10 ms\n");
}

TEST_F(GuiltyLines, WithHintsAnUncommittedEditAmong60HunksTakesFourBuilds) {
  auto files = library(false);
  const auto write_all = [&](int value) {
    for (int hunk = 0; hunk < 59; ++hunk) files[fmt::format("{}.h", hunk % 24)].clear();
    for (int hunk = 0; hunk < 59; ++hunk)
      files[fmt::format("{}.h", hunk % 24)] += fmt::format("enum {{ e{} = {} }};\n\n", hunk, value);
    for (const auto& [path, text] : files) write_file(repository.path() / path, text);
  };
  for (int file = 0; file < 24; ++file) files["spin.c"].insert(0, fmt::format("#include \"{}.h\"\n", file));
  write_all(0);
  repository.commit({});
  files["spin.c"].replace(files["spin.c"].find("= 1"), 3, "= 4");
  write_all(1);
  const auto result = ask<IsolateResult>("culprit isolate HEAD WORKTREE", 0);
  EXPECT_THAT(places(result.isolation.value()), testing::ElementsAre("spin.c:28+1"));
  EXPECT_EQ(result.isolation->of, 60);
  EXPECT_EQ(result.cost.builds, 4);
  EXPECT_EQ(run("culprit show --patch | git apply && make -s && ./bench").out, "spin 10 ms\n");
}

TEST_F(GuiltyLines, EachOfTwoSlowdownsHasItsOwnPatchAndItsOwnTimeBack) {
  write_config("workloads: [run: 'echo sum $(($(cat parts) 0)) ms']\n");
  repository.commit({{"parts", "5 +\n5 +\n"}});
  for (const auto* parts : {"25 +\n5 +\n", "25 +\n45 +\n"})
    commits.push_back(repository.commit({{"parts", parts}}));
  for (const auto& finding : bisect("main~2 main --isolate always").findings)
    EXPECT_NEAR(finding.remedy.value().recovered.value(), 1, 1e-9);
  EXPECT_THAT(run("culprit show").out, HasSubstr("--patch --of " + commits[2].substr(0, 7)));
  EXPECT_EQ(run("culprit show --patch --of " + commits[2].substr(0, 7) + " | git apply && cat parts").out,
            "25 +\n5 +\n");
}

TEST_F(GuiltyLines, WhereItIsDearBesideTheSearchTheCommandIsPrintedAndWorks) {
  commits.push_back(repository.commit(library(true)));
  const auto finding = bisect(commits[0] + " main --hints never").findings.at(0);
  EXPECT_FALSE(finding.isolation);
  const auto none = run("culprit show --patch");
  EXPECT_THAT(std::tie(none.code, none.out), testing::FieldsAre(2, ""));
  EXPECT_EQ(ask<IsolateResult>(finding.to_isolate.value(), 0).isolation.value().hunks.at(0).file, "spin.c");
  EXPECT_THAT(run("culprit isolate main main").err, HasSubstr("have the same files"));
}

}  // namespace
}  // namespace culprit

#include "demo/sample.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "report/results.hpp"
#include "report/terminal.hpp"
#include "support/error_matchers.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit::demo {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;

DemoSample make(const std::filesystem::path& folder, const std::set<std::string>& kinds) {
  const FileLock lock = claim_folder(folder);
  return write_sample(folder, Backend::host, kinds);
}

TEST(DemoSample, GitReadsACleanTaggedRepositoryThatHoldsThePlantedCommit) {
  const test::TempFolder folder;
  const DemoSample sample = make(folder / "a demo", {"copy"});
  const auto git = [&](const std::string& words) { return test::shell(sample.repository, "git " + words); };

  EXPECT_EQ(git("fsck --strict && git status --porcelain"), "");
  EXPECT_EQ(git("tag"), "v1.0\nv1.1\nv1.2");
  EXPECT_EQ(git("rev-list --count " + sample.good + ".." + sample.bad), std::to_string(sample.commits));
  ASSERT_EQ(sample.planted.size(), 1U);
  EXPECT_EQ(git("show --format= --name-only " + sample.planted[0].commit), "kernels/host/copy.cpp");
}

TEST(DemoSample, RunningAgainGivesTheSameCommitsAndKeepsFilesThatAreNotItsOwn) {
  const test::TempFolder folder;
  const DemoSample first = make(folder.path(), {"attention"});
  write_file(folder / "state/culprit.db", "old");
  write_file(folder / "notes.txt", "mine");

  EXPECT_EQ(make(folder.path(), {"attention"}).planted.at(0).commit, first.planted.at(0).commit);
  EXPECT_FALSE(std::filesystem::exists(folder / "state"));
  EXPECT_EQ(read_file(folder / "notes.txt"), "mine");
}

TEST(DemoSample, AnUnfinishedBisectionKeepsItsStateForTheSameDemoAlone) {
  const test::TempFolder folder;
  const auto break_off = [&]() -> BisectResult {
    write_file(folder / "state/culprit.db", "half");
    throw Error("interrupted");
  };
  EXPECT_THROW((void)resumably(make(folder.path(), {"copy"}), break_off), Error);

  make(folder.path(), {"copy"});
  EXPECT_EQ(read_file(folder / "state/culprit.db"), "half");
  make(folder.path(), {"chain"});
  EXPECT_FALSE(std::filesystem::exists(folder / "state"));
}

TEST(DemoSample, AFolderOrFileOfSomebodyElsesIsRefusedUntouched) {
  const test::TempFolder folder;
  write_file(folder / "library/work.cu", "mine");

  EXPECT_THAT([&] { (void)claim_folder(folder.path()); }, fails_with("did not make it", "--dir"));
  EXPECT_THAT([&] { (void)claim_folder(folder / "library/work.cu"); }, fails_with("did not make it"));
  EXPECT_EQ(test::shell(folder.path(), "find . -type f"), "./library/work.cu");
}

TEST(DemoSample, TwoDemosCannotShareAFolder) {
  const test::TempFolder folder;
  const FileLock first = claim_folder(folder.path());
  EXPECT_THAT([&] { (void)claim_folder(folder.path()); }, fails_with("another demo is running"));
}

class DemoVerdict : public testing::Test {
 protected:
  static std::string words(const DemoResult& result) {
    return report::to_terminal(report::document_of(result));
  }

  static DemoResult judge_findings(std::vector<Finding> findings) {
    return judge({.planted = {{.commit = "slow"}, {.commit = "fix", .direction = Direction::improvement}}},
                 {.findings = std::move(findings)});
  }

  static Finding blame(const std::string& commit, Direction direction = {}) {
    return {.place = AmongCommits{{commit}}, .direction = direction, .cases = {{.name = "chain"}}};
  }
};

TEST_F(DemoVerdict, NamingEachPlantedCommitMatches) {
  const auto result = judge_findings({blame("slow"), blame("fix", Direction::improvement)});
  EXPECT_TRUE(result.matches);
  EXPECT_THAT(words(result), HasSubstr("Right: those are the 2 planted commits."));
}

TEST_F(DemoVerdict, SeveralSuspectsOrTheWrongDirectionAreAMiss) {
  const auto result = judge_findings({{.place = AmongCommits{{"before", "slow"}}}, blame("fix")});
  EXPECT_FALSE(result.matches);
  EXPECT_THAT(result.missed, ElementsAre("slow", "fix"));
}

TEST_F(DemoVerdict, BlamingAnInnocentCommitIsWrongEvenBesideTheRightOnes) {
  const auto result = judge_findings({blame("slow"), blame("other"), blame("fix", Direction::improvement)});
  EXPECT_FALSE(result.matches);
  EXPECT_THAT(words(result), HasSubstr("Wrong: nothing was planted in other."));
}

}  // namespace
}  // namespace culprit::demo

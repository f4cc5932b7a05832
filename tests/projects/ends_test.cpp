// Ends on release branches, and no good end at all.
#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using namespace testing;

class Ends : public ProjectTest {
 protected:
  // A release of six commits on its own branch, which starts at `start`.
  std::vector<std::string> release(const std::string& tag, const std::string& start, const std::string& early,
                                   const std::string& from_the_fourth) {
    repository.git("checkout -q -b release-" + tag + " " + start);
    const auto first = commits.size();
    add_commits(3, [&](int) { return early; });
    add_commits(3, [&](int) { return from_the_fourth; });
    repository.git("tag -a -m Release " + tag);
    return {commits.begin() + static_cast<long>(first), commits.end()};
  }

  const std::string workload = " --run 'cat timings'";
};

TEST_F(Ends, ASlowdownOnTheNewBranchIsFoundFromTheOldOnesTag) {
  add_commits(4, [](int) { return "copy 10.00 ms"; });
  release("v5.2", commits[1], "copy 10.00 ms", "copy 10.00 ms");
  const auto newer = release("v5.3", commits[3], "copy 10.00 ms", "copy 13.00 ms");
  EXPECT_THAT(culprits(bisect("v5.2 v5.3" + workload)), ElementsAre(newer[3]));
}

TEST_F(Ends, ASpeedUpThatOnlyTheOldBranchGotIsTheAnswer) {
  add_commits(4, [](int) { return "copy 10.00 ms"; });
  const auto older = release("v5.2", commits[1], "copy 10.00 ms", "copy 7.00 ms");
  release("v5.3", commits[3], "copy 10.00 ms", "copy 10.00 ms");

  const auto result = bisect("v5.2 v5.3" + workload);
  ASSERT_THAT(culprits(result), ElementsAre(older[3]));
  EXPECT_EQ(result.findings[0].direction, Direction::improvement);
  EXPECT_TRUE(result.findings[0].commits().on_good_branch);
  EXPECT_THAT(result.unexplained, IsEmpty());
}

TEST_F(Ends, EachBranchCanHoldAPartOfTheChange) {
  add_commits(4, [](int) { return "copy 10.00 ms"; });
  const auto older = release("v5.2", commits[1], "copy 10.00 ms", "copy 7.00 ms");
  const auto newer = release("v5.3", commits[3], "copy 10.00 ms", "copy 13.00 ms");

  const auto result = bisect("v5.2 v5.3" + workload);
  EXPECT_THAT(culprits(result), UnorderedElementsAre(older[3], newer[3]));
  EXPECT_THAT(result.unexplained, IsEmpty());
}

TEST_F(Ends, SinceStepsBackOverABrokenCommitToAFasterOne) {
  add_commits(30, [](int i) { return i < 19 ? "copy 10.00 ms" : "copy 13.00 ms"; });
  const auto result = bisect("--since 2023-01-01 --build 'test $(cat number) != 25'" + workload);
  EXPECT_THAT(culprits(result), ElementsAre(commits[19]));
  EXPECT_EQ(result.good.commit, commits[13]);
}

TEST_F(Ends, SinceGoesNoFurtherThanTheDate) {
  add_commits(30, [](int i) { return i < 5 ? "copy 10.00 ms" : "copy 13.00 ms"; });
  // Commit i is made i + 1 minutes after 22:13:20.
  const auto result = bisect("--since '2023-11-14 22:24' main~2" + workload, 1);
  EXPECT_EQ(result.good.commit, commits[9]);
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("No earlier revision is faster than main~2")));
}

TEST_F(Ends, TagsAreTriedNewestFirstOnWhicheverBranch) {
  add_commits(2, [](int) { return "copy 10.00 ms"; });
  release("v1", commits[1], "copy 10.00 ms", "copy 10.00 ms");
  const auto slow = release("v2", commits[1], "copy 10.00 ms", "copy 13.00 ms");
  release("v3", slow[4], "copy 13.00 ms", "copy 13.00 ms");

  const auto result = bisect("--tags v3" + workload);
  EXPECT_EQ(result.good.name, "v1");
  EXPECT_THAT(culprits(result), ElementsAre(slow[3]));
}

TEST_F(Ends, WhatCannotGiveAGoodEndSaysWhy) {
  add_commits(3, [](int) { return "copy 10.00 ms"; });
  for (const auto& [arguments, words] : {std::pair{"--tags", "no tag comes before HEAD"},
                                         {"--since '2 weeks ago'", "no commits since that date"},
                                         {"--since 03/04/2023", "day or the month first"},
                                         {"--since soon", "not a date"},
                                         {"--tags HEAD~1 HEAD", "only the slow revision"},
                                         {"HEAD", "--since"}}) {
    const auto done = run("culprit bisect " + (arguments + workload));
    EXPECT_EQ(done.code, 2);
    EXPECT_THAT(done.err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace culprit

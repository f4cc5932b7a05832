// Of a change that landed more than once, `bisect` and the nightly name the landing that is in force.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "fake_nights.hpp"
#include "investigate/axes/undoing.hpp"
#include "investigate/bisect.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Relanding : public test::FakeNights {
 protected:
  std::string land(const std::string& lines = "attention 1.2\n") {
    return repository.commit({{"parts/tile", lines}}, "Widen the tile");
  }

  std::string take_back() {
    repository.git("rm -q parts/tile");
    return repository.commit({}, "Go back to the narrow tile");
  }

  BisectResult bisect(const std::string& good) {
    return investigate::run_bisect(*open(), {.good = good, .bad = "main"});
  }

  static auto names_both(const std::string& landing, const std::string& undoing) {
    return Contains(AllOf(HasSubstr(short_hash(landing)), HasSubstr(short_hash(undoing))));
  }

  static auto blames(const std::string& commit) {
    return ElementsAre(testing::Property(&Finding::commit, commit));
  }

  const std::string start = repository.git("rev-parse HEAD");
};

TEST_F(Relanding, TheThirdLandingIsNamedThoughItIsRewordedAndNoMessageSaysRevert) {
  const auto first = land();
  commit_harmless(12);
  const auto first_undoing = take_back(), second = land();
  commit_harmless(3);
  const auto second_undoing = take_back();
  const auto third = repository.commit({{"parts/wide", "attention 1.20\n"}}, "Try wide tiles");
  commit_harmless(1);
  const auto result = bisect(start);
  EXPECT_EQ(result.outcome, Outcome::found);
  EXPECT_THAT(result.findings, blames(third));
  EXPECT_THAT(result.unexplained, IsEmpty());
  EXPECT_THAT(sentences_of(result.caveats),
              AllOf(names_both(first, first_undoing), names_both(second, second_undoing)));
}

TEST_F(Relanding, ASearchThatMeetsTheLastLandingMentionsTheFirst) {
  const auto first = land(), undoing = take_back();
  commit_harmless(10);
  const auto second = land();
  const auto result = bisect(start);
  EXPECT_THAT(result.findings, blames(second));
  EXPECT_THAT(sentences_of(result.caveats), names_both(first, undoing));
}

TEST_F(Relanding, ARevertOfTheHarmlessPartLeavesTheBlame) {
  const auto culprit = repository.commit({{"parts/tile", "attention 1.2\n"}, {"debug", "on\n"}}, "Widen");
  commit_harmless(3);
  repository.git("rm -q debug");
  repository.commit({}, "Revert \"Widen\" in part");
  const auto result = bisect(start);
  EXPECT_THAT(result.findings, blames(culprit));
  EXPECT_THAT(sentences_of(result.caveats), IsEmpty());
}

TEST_F(Relanding, GitSeesNoUndoingInARewriteUnlessTheLinesComeBack) {
  const auto first = land(), rewrite = land("attention 1.200\n"), again = land();
  const git::Repository library(repository.path().string(), folder / "store");
  EXPECT_THAT(investigate::undoings_of(library, first, first, rewrite), IsEmpty());
  EXPECT_THAT(investigate::undoings_of(library, first, first, again), ElementsAre(rewrite));
}

TEST_F(Relanding, AnUndoingOnABranchCountsWhereItIsMerged) {
  const auto first = land();
  repository.git("checkout -q -b back");
  take_back();
  repository.git("checkout -q main");
  commit_harmless();
  repository.git("merge -q --no-ff -m Merge back");
  const auto merge = repository.git("rev-parse HEAD"), again = land();
  const git::Repository library(repository.path().string(), folder / "store");
  EXPECT_THAT(investigate::undoings_of(library, first, first, again), ElementsAre(merge));
  EXPECT_THAT(investigate::earlier_landings(library, again, start), ElementsAre(FieldsAre(first, merge)));
}

TEST_F(Relanding, ANightOpensOneAlertForTheLandingInForce) {
  ASSERT_EQ(night().code, 0);
  const auto first = land();
  commit_harmless(8);
  const auto undoing = take_back(), second = land();
  const auto done = night();
  EXPECT_THAT(told(), ElementsAre("regression"));
  EXPECT_THAT(alerts(), ElementsAre(Field(&Alert::commit, second)));
  EXPECT_THAT(done.notices.at(0).notes, names_both(first, undoing));
}

TEST_F(Relanding, AnAlertPassesToALandingThatLeavesTheHeadsAlike) {
  ASSERT_EQ(night().code, 0);
  land();
  ASSERT_EQ(night().code, 1);
  const auto undoing = take_back();
  commit_harmless();
  const auto second = land();
  EXPECT_EQ(night().code, 1);
  EXPECT_THAT(told(), ElementsAre("regression", "fix", "regression"));
  EXPECT_THAT(alerts(), ElementsAre(Field(&Alert::fixed_by, undoing), Field(&Alert::commit, second)));
  commit_harmless();
  EXPECT_EQ(night().code, 0);
  EXPECT_THAT(told(), IsEmpty());
}

using GoodBranch = Relanding;

TEST_F(GoodBranch, WhatItsStepLeavesIsJudgedByTheCasesOwnThreshold) {
  configure("cases: {attention: {threshold: 25%}}");
  repository.git("checkout -q -b release");
  const auto speed_up = commit_part("tile", "attention", 0.5);
  repository.git("checkout -q main");
  commit_part("mask", "attention", 1.05);
  const auto result = bisect("release");
  EXPECT_THAT(result.findings, blames(speed_up));
  EXPECT_THAT(result.unexplained, IsEmpty());
}

}  // namespace
}  // namespace culprit

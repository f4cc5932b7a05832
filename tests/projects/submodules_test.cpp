#include <fmt/core.h>

#include "fixture.hpp"
#include "wording/caveats.hpp"

namespace culprit {
namespace {

using namespace testing;

// The library has the submodules one and two. Each has a file "cost" and eight commits, and starts at its
// first.
class Inside : public ProjectTest {
 protected:
  std::vector<std::string> make(const std::string& name, int slow_from) {
    test::TestRepository submodule(folder / name);
    std::vector<std::string> history;
    for (int i = 0; i < 8; ++i) {
      history.push_back(
          submodule.commit({{"cost", fmt::format("{} {}.00 ms\n", name, i < slow_from ? 10 : 13)},
                            {"number", std::to_string(i)}},
                           fmt::format("Step {} of {}", i, name)));
    }
    return history;
  }

  static void add(const test::TestRepository& parent, const std::string& name) {
    parent.git(fmt::format("-c protocol.file.allow=always submodule add -q ../{0} {0}", name));
    parent.git(fmt::format("-C {} checkout -q main~7", name));
  }

  std::string move_both() {
    add(repository, "one");
    add(repository, "two");
    add_commits(3, [](int) { return ""; });
    repository.git("submodule -q foreach git checkout -q main");
    const auto bump = repository.commit({}, "Update the submodules");
    add_commits(3, [](int) { return ""; });
    return bump;
  }

  std::string question() const { return commits.front() + " HEAD --run 'cat one/cost two/cost'"; }
};

TEST_F(Inside, OfTwoSubmodulesThatMoveTheGuiltyOneAndItsCommitAreNamed) {
  make("one", 99);
  const auto two = make("two", 5);
  const auto bump = move_both();

  const auto result = bisect(question());
  ASSERT_THAT(culprits(result), ElementsAre(bump));
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).path, "two");
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).inside.culprit(), two[5]);
  EXPECT_THAT(run("culprit show").out,
              AllOf(HasSubstr("Step 5 of two"), HasSubstr(two[5].substr(0, 7) + " in two")));
}

TEST_F(Inside, ASearchByWayOfAToolchainDescendsToo) {
  make("one", 99);
  const auto two = make("two", 5);
  const auto bump = move_both();
  write_config("toolchains: [{name: old}, {name: new}]\nworkloads: [run: cat one/cost two/cost]");

  const auto result = bisect(commits.front() + "@old HEAD@new");
  ASSERT_THAT(culprits(result), ElementsAre(bump));
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).inside.culprit(), two[5]);
}

TEST_F(Inside, BothCanBeGuilty) {
  const auto one = make("one", 1);
  const auto two = make("two", 7);
  move_both();
  const auto result = bisect(question());
  ASSERT_THAT(result.findings, SizeIs(2));
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).inside.culprit(), one[1]);
  EXPECT_EQ(std::get<InSubmodule>(result.findings[1].place).inside.culprit(), two[7]);
}

TEST_F(Inside, ACommitThatAlsoEditsFilesIsTakenApart) {
  const auto one = make("one", 4);
  add(repository, "one");
  const auto good = repository.commit({{"own", "own 10.00 ms\n"}});
  repository.git("-C one checkout -q main");
  const auto bump = repository.commit({{"own", "own 13.00 ms\n"}});

  const auto inner = bisect(good + " HEAD --run 'cat one/cost'");
  ASSERT_THAT(culprits(inner), ElementsAre(bump));
  EXPECT_EQ(std::get<InSubmodule>(inner.findings[0].place).inside.culprit(), one[4]);
  const auto outer = bisect(good + " HEAD --run 'cat own'");
  ASSERT_THAT(culprits(outer), ElementsAre(bump));
  EXPECT_FALSE(outer.findings[0].as<InSubmodule>());
  EXPECT_THAT(sentences_of(outer.caveats), IsEmpty());
}

TEST_F(Inside, SubmodulesThatBuildOnlyTogetherLeaveTheOuterCommit) {
  make("one", 99);
  make("two", 5);
  const auto bump = move_both();
  const auto result = bisect(question() + " --build 'cmp one/number two/number'");
  ASSERT_THAT(culprits(result), ElementsAre(bump));
  EXPECT_FALSE(result.findings[0].as<InSubmodule>());
  EXPECT_THAT(sentences_of(result.caveats), Contains(HasSubstr("did not tell which one")));
}

TEST_F(Inside, ACommitThatPointsAtOneNeverPushedIsSteppedAround) {
  make("one", 99);
  add(repository, "one");
  add_commits(2, [](int) { return "copy 10.00 ms"; });
  repository.git("update-index --cacheinfo 160000," + std::string(40, '1') + ",one");
  repository.git("commit -q -m 'Point at nothing'");
  const auto lost = repository.git("rev-parse HEAD");
  add_commits(2, [](int) { return "copy 13.00 ms"; });
  EXPECT_THAT(bisect(commits[0] + " HEAD --run 'cat timings'", 3).findings.at(0).suspects(),
              ElementsAre(lost, commits[2]));
}

TEST_F(Inside, TheSearchGoesOnIntoANestedSubmodule) {
  const auto leaf = make("leaf", 3);
  test::TestRepository middle(folder / "middle");
  add(middle, "leaf");
  for (int i = 0; i < 8; ++i) {
    if (i == 4) middle.git("-C leaf checkout -q main");
    middle.commit({});
  }
  add(repository, "middle");
  const auto good = repository.commit({});
  repository.git("-C middle checkout -q main");
  const auto bump = repository.commit({});

  const auto result = bisect(good + " HEAD --run 'cat middle/leaf/cost'");
  ASSERT_THAT(culprits(result), ElementsAre(bump));
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).path, "middle/leaf");
  EXPECT_EQ(std::get<InSubmodule>(result.findings[0].place).inside.culprit(), leaf[3]);
}

}  // namespace
}  // namespace culprit

#include <random>

#include "base/text.hpp"
#include "fixture.hpp"

namespace culprit::git {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

class Hunks : public GitTest {
 protected:
  static std::string numbered(int count, const std::map<int, std::string>& edits = {}) {
    std::string text;
    for (int line = 1; line <= count; ++line)
      text += edits.contains(line) ? edits.at(line) : "line " + std::to_string(line) + "\n";
    return text;
  }

  static std::vector<const Hunk*> chosen(const std::vector<Hunk>& hunks, unsigned bits) {
    std::vector<const Hunk*> some;
    for (std::size_t i = 0; i < hunks.size(); ++i) {
      if ((bits >> i & 1U) != 0) some.push_back(&hunks[i]);
    }
    return some;
  }
};

TEST_F(Hunks, TheyHaveTheLaterRevisionsLinesAndNoContext) {
  const auto before = library.commit({{"a", numbered(9)}});
  const auto after =
      library.commit({{"a", numbered(9, {{2, "two\nmore\n"}, {4, ""}, {9, "no line break"}})}});
  EXPECT_THAT(open(library.path()).hunks(before, after),
              ElementsAre(FieldsAre(Hunk::Kind::lines, "a", "a", 2, 2, "two\nmore\n", "line 2\n"),
                          FieldsAre(Hunk::Kind::lines, "a", "a", 5, 4, "", "line 4\n"),
                          FieldsAre(Hunk::Kind::lines, "a", "a", 9, 9, "no line break", "line 9\n")));
}

TEST_F(Hunks, AnyOfThemCanBeAppliedAndTheRestThenGiveTheLaterCommit) {
  const auto before = library.commit({{"old name", numbered(30)},
                                      {"gone", "x\n"},
                                      {"image", std::string("\0\1", 2)},
                                      {"script", "run\n"},
                                      {"latin", "caf\xe9\r\n"},
                                      {"place", "a file\n"}});
  shell("cd library && git mv 'old name' new && git rm -q gone place && chmod +x script && ln -s new link");
  const auto after = library.commit({{"new", numbered(30, {{1, "first\nline 1\n"}, {20, ""}})},
                                     {"image", std::string("\0\2", 2)},
                                     {"folder/added", "y\n"},
                                     {"latin", "th\xe9\r\n"},
                                     {"place/inside", "in a folder\n"}});
  const auto repository = open(library.path());
  const auto hunks = repository.hunks(before, after);
  ASSERT_EQ(hunks.size(), 11);
  EXPECT_EQ(repository.with_hunks(before, after, {}), before);
  EXPECT_EQ(repository.commit(repository.with_hunks(before, after, chosen(hunks, ~0U))).tree,
            repository.commit(after).tree);
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const auto mix = repository.with_hunks(before, after, chosen(hunks, random()));
    write_file(folder / "patch", repository.patch_to_apply(after, mix, ""));
    EXPECT_TRUE(is_utf8(text_of("patch")));
    EXPECT_EQ(shell("cd library && git reset -q --hard && git apply --allow-empty --index ../patch && git "
                    "write-tree"),
              repository.commit(mix).tree);
  }
}

TEST_F(Hunks, TakingBackFollowsMovesAndRenamesAndConflictsOnlyOnTheSameLines) {
  const auto fast = library.commit({{"a", numbered(30)}});
  const auto slow = library.commit({{"a", numbered(30, {{10, "slow\n"}})}});
  shell("cd library && git mv a b");
  const auto later =
      library.commit({{"b", numbered(30, {{1, "new\nline 1\n"}, {9, "tuned\n"}, {10, "slow\n"}, {11, ""}})}});
  const auto rewritten = library.commit({{"b", numbered(30, {{10, "slower\n"}})}});
  const auto repository = open(library.path());
  EXPECT_EQ(repository.read_file(repository.take_back(fast, slow, later).commit.value(), "b"),
            numbered(30, {{1, "new\nline 1\n"}, {9, "tuned\n"}, {11, ""}}));
  EXPECT_THAT(repository.take_back(fast, slow, rewritten).conflicts, testing::Contains("b"));
}

}  // namespace
}  // namespace culprit::git

#include "fixture.hpp"
#include "git/location.hpp"

namespace culprit::git {
namespace {

using test::fails_with;
using namespace testing;
using History = GitTest;

TEST_F(History, ResolvesBranchesTagsAndStepsFromASubfolder) {
  const auto first = library.commit({{"src/a", "1"}});
  library.git("tag -a v1.0 -m 'Release 1.0'");
  const auto second = library.commit({{"src/a", "2"}});
  const auto repository = open(library.path() / "src");

  EXPECT_EQ(repository.resolve("v1.0"), first);
  EXPECT_EQ(repository.resolve("main"), second);
  EXPECT_EQ(repository.resolve("HEAD~1"), first);
  EXPECT_EQ(repository.resolve(second.substr(0, 8) + "^"), first);
  EXPECT_THAT(repository.tags(), ElementsAre(FieldsAre("v1.0", first)));
  EXPECT_EQ(repository.default_branch(), "main");
  EXPECT_THAT([&] { return repository.resolve("1.0"); }, fails_with("unknown revision \"1.0\"", "\"v1.0\""));
  EXPECT_THAT([&] { return repository.resolve("main~9"); }, fails_with("unknown revision"));
  EXPECT_THAT([&] { return repository.resolve("v1.0..main"); },
              fails_with("unknown revision", "two arguments"));
  EXPECT_THAT([&] { return repository.resolve(""); }, fails_with("unknown revision"));
}

TEST_F(History, AFolderThatIsNoRepositoryIsNamed) {
  EXPECT_THAT([&] { open(folder.path()); }, fails_with("is not in a git repository", "--repo"));
  EXPECT_THAT([&] { open(folder / "typo"); }, fails_with("typo does not exist"));
  EXPECT_THAT([&] { return open(library.path()).resolve("HEAD"); }, fails_with("no commits"));
  EXPECT_FALSE(is_repository(folder.path()));
}

TEST_F(History, DescribesACommitAndItsChanges) {
  const auto first = library.commit({{"a", "1\n2\n"}, {"old", "same\n"}});
  library.git("mv old new");
  const auto second = library.commit({{"a", "1\n3\n4\n"}}, "Widen the tile\n\nIt fits.");
  const auto repository = open(library.path());

  const auto commit = repository.commit(second);
  EXPECT_EQ(commit.subject, "Widen the tile");
  EXPECT_EQ(commit.author, "Test");
  EXPECT_EQ(commit.time.time_since_epoch().count(), 1'700'000'120);
  EXPECT_THAT(commit.parents, ElementsAre(first));
  EXPECT_THAT(repository.changed_files("", second),
              ElementsAre(FieldsAre("a", 2, 1, "a"), FieldsAre("new", 0, 0, "old")));
  EXPECT_THAT(repository.changed_files("", first), SizeIs(2));
  EXPECT_THAT(repository.patch(first, second), HasSubstr("-2\n+3\n+4\n"));
  EXPECT_THAT(repository.changed_lines(first, second),
              ElementsAre(FieldsAre("a", false, 2, "2\n"), FieldsAre("a", true, 2, "3\n"),
                          FieldsAre("a", true, 3, "4\n")));
  EXPECT_EQ(repository.read_file(first, "a"), "1\n2\n");
  EXPECT_EQ(repository.read_file(first, "new"), std::nullopt);
  EXPECT_THAT(repository.files(second), ElementsAre("a", "new"));
}

TEST_F(History, ARangeHasParentsFirstAndCanKeepToTheMainLine) {
  const auto base = library.commit({{"a", "0"}});
  library.git("checkout -q -b topic");
  const auto topic = library.commit({{"b", "1"}});
  library.git("checkout -q main");
  const auto good = library.commit({{"a", "1"}});
  const auto next = library.commit({{"a", "2"}});
  library.git("merge -q --no-commit topic");
  const auto merge = library.commit({});
  const auto repository = open(library.path());

  const auto nodes = repository.range(good, merge);
  EXPECT_THAT(hashes_of(nodes), UnorderedElementsAre(topic, next, merge));
  EXPECT_THAT(nodes.back().parents, ElementsAre(next, topic));
  EXPECT_THAT(repository.range(good, merge, Follow::first_parent),
              ElementsAre(FieldsAre(next, ElementsAre(good)), FieldsAre(merge, ElementsAre(next))));
  EXPECT_EQ(repository.range("", merge).front().hash, base);
  EXPECT_EQ(repository.merge_base(topic, next), base);
  EXPECT_TRUE(repository.is_ancestor(topic, merge));
  EXPECT_FALSE(repository.is_ancestor(topic, next));
}

TEST_F(History, AContentHashChangesWithTheSelectedFilesOnly) {
  const std::vector<std::string> files{"README", "src/a.cu", "src/deep/b.cu", "src/deep/notes.md",
                                       "srcs/c.cu"};
  std::vector commits{library.commit({{"other", ""}})};
  for (const auto& file : files) commits.push_back(library.commit({{file, "1"}}));
  const auto repository = open(library.path());
  const auto selected = [&](const std::vector<std::string>& pathspecs) {
    const auto hashes = repository.content_hashes(commits, pathspecs);
    std::vector<std::string> changed;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (hashes[i] != hashes[i + 1]) changed.push_back(files[i]);
    }
    return changed;
  };

  EXPECT_EQ(selected({}), files);
  EXPECT_EQ(selected({"."}), files);
  EXPECT_THAT(selected({"./src/"}), ElementsAre("src/a.cu", "src/deep/b.cu", "src/deep/notes.md"));
  EXPECT_THAT(selected({"*.cu"}), ElementsAre("src/a.cu", "src/deep/b.cu", "srcs/c.cu"));
  EXPECT_THAT(selected({"src/**/*.cu"}), ElementsAre("src/a.cu", "src/deep/b.cu"));
  EXPECT_THAT(selected({":(glob)src/*.cu"}), ElementsAre("src/a.cu"));
  EXPECT_THAT(selected({"src", ":!*.md"}), ElementsAre("src/a.cu", "src/deep/b.cu"));
  EXPECT_THAT(selected({":(exclude)src"}), ElementsAre("README", "srcs/c.cu"));
  EXPECT_THAT(selected({":(icase)readme"}), ElementsAre("README"));
  EXPECT_THAT(repository.content_hashes(commits, {"absent"}), Each(""));
  EXPECT_THAT([&] { selected({":(attr:x)src"}); }, fails_with("unknown magic"));
}

TEST_F(History, ARevertIsAPrivateCommitOrAListOfConflicts) {
  library.commit({{"a", "fast\n"}, {"b", "1\n"}});
  const auto slow = library.commit({{"a", "slow\n"}});
  const auto head = library.commit({{"b", "2\n"}});
  const auto rewritten = library.commit({{"a", "other\n"}});
  const auto before = fingerprint("library");
  const auto repository = open(library.path());

  const auto reverted = repository.revert(slow, head).commit.value();
  EXPECT_EQ(repository.read_file(reverted, "a"), "fast\n");
  EXPECT_EQ(repository.read_file(reverted, "b"), "2\n");
  EXPECT_EQ(repository.revert(slow, head).commit, reverted);
  EXPECT_THAT(repository.revert(slow, rewritten), FieldsAre(std::nullopt, ElementsAre("a")));
  EXPECT_EQ(fingerprint("library"), before);
}

TEST_F(History, OneRepositoryHasOneIdentity) {
  library.commit({{"src/a", "1"}});
  library.git("worktree add -q ../linked");
  EXPECT_EQ(identify(library.path() / "src").key, identify(folder / "linked").key);
  EXPECT_EQ(identify(folder / "linked").name, "library");
  EXPECT_EQ(identify("https://me:secret@example.invalid/team/lib.git/").key,
            "https://example.invalid/team/lib");
  EXPECT_EQ(identify("git@example.invalid:lib.git").name, "lib");
}

}  // namespace
}  // namespace culprit::git

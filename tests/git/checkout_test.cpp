#include <future>

#include "fixture.hpp"

namespace culprit::git {
namespace {

using test::fails_with;
using namespace testing;
using Checkout = GitTest;
using Snapshot = GitTest;

TEST_F(Checkout, GitDescribeWorksAndTheUsersRepositoryIsUntouched) {
  library.commit({{"a", "1"}});
  library.git("tag -a v1.0 -m Release");
  shell("cd library; echo true >tool; chmod +x tool; ln -s a link");
  const auto commit = library.commit({{"a", "2"}});
  library.commit({{"a", "3"}});
  const auto before = fingerprint("library");

  open(library.path()).check_out(commit, folder / "first");
  shell("mv first moved");

  EXPECT_EQ(shell("cd moved; ./tool; cat link"), "2");
  EXPECT_EQ(shell("git -C moved describe --dirty"), "v1.0-1-g" + commit.substr(0, 7));
  EXPECT_EQ(fingerprint("library"), before);
}

TEST_F(Checkout, MovingWritesOnlyWhatDiffersAndCanKeepBuildProducts) {
  const auto first = library.commit({{"same", "1"}, {"edited", "1"}, {"gone/file", "1"}, {"spoilt", "1"}});
  library.git("rm -q -r gone");
  const auto second = library.commit({{"edited", "2"}, {"gone", "a file now"}, {".gitignore", "*.o"}});
  const auto repository = open(library.path());
  repository.check_out(first, folder / "out");
  const auto same = fingerprint("out/same");
  shell("cd out; printf 9 >spoilt; touch a.o gone/b.o .git/index.lock; git init -q build/_deps/other");

  repository.check_out(second, folder / "out", Untracked::keep);
  EXPECT_EQ(shell("cd out; cat edited spoilt gone"), "21a file now");
  EXPECT_EQ(shell("cd out; echo *"), "a.o build edited gone same spoilt");

  repository.check_out(first, folder / "out", Untracked::remove);
  EXPECT_EQ(shell("cd out; echo * gone/*; git status --short"), "edited gone same spoilt gone/file");
  EXPECT_EQ(fingerprint("out/same"), same);
}

TEST_F(Checkout, WhateverABuildDidToTheIndexIsUndone) {
  const auto first = library.commit({{"a", "1"}, {"a.b/c", "1"}, {"d", "1"}, {"e", "1"}, {"gone", "1"}});
  library.git("rm -q gone");
  const auto second = library.commit({{"a", "2"}});
  const auto repository = open(library.path());
  repository.check_out(first, folder / "out");
  shell("cd out; printf 9 | tee d added; git add d added; git rm -q e; chmod +x a.b/c");
  shell("cd out; git rm -q --cached gone; git update-index --split-index");
  shell(R"(cd out; id=$(git rev-parse :a); git update-index --force-remove a
           printf "100644 $id %s\ta\n" 2 3 | git update-index --index-info)");

  repository.check_out(second, folder / "out", Untracked::keep);
  EXPECT_EQ(shell("cd out; cat a d e; git status --short"), "211?? added");
}

TEST_F(Checkout, ASpoiltFileIsFoundAmongThousands) {
  shell("cd library; for d in a b c; do mkdir $d; (cd $d; seq 400 | xargs touch); done");
  const auto commit = library.commit({{"z", "1"}});
  const auto repository = open(library.path());
  repository.check_out(commit, folder / "out");
  shell("cd out; echo 9 | tee a/1 b/200 c/99; rm c/7; touch -d tomorrow .git/written");

  repository.check_out(commit, folder / "out", Untracked::keep);
  EXPECT_EQ(shell("diff -r -x .git library out; git -C out diff-files --name-only"), "");
}

TEST_F(Checkout, APathThatLeadsOutIsRefusedBeforeAnythingIsWritten) {
  library.commit({{"a", "1"}});
  const auto commit = shell(R"(cd library; tree=$(git rev-parse HEAD^{tree})
      git -c user.name=T -c user.email=t@example.invalid commit-tree -m Up \
          $(printf "040000 tree $tree\t..\n" | git mktree))");
  EXPECT_THAT([&] { open(library.path()).check_out(commit, folder / "deep/out"); }, fails_with("../a", ""));
  EXPECT_EQ(shell("ls deep"), "out");
}

TEST_F(Checkout, NothingBehindALinkThatABuildMadeIsTouched) {
  const auto first = library.commit({{"data/a", "1"}, {"data/b", "1"}, {"data/same", "3"}});
  library.git("rm -q data/b");
  const auto second = library.commit({{"data/a", "2"}});
  const auto repository = open(library.path());
  repository.check_out(first, folder / "out");
  shell("mv out/data mine; ln -s ../mine out/data");

  repository.check_out(second, folder / "out");
  EXPECT_EQ(shell("cat mine/a mine/b out/data/*"), "1123");
}

TEST_F(Checkout, AttributesConvertFilesAsInGit) {
  const auto commit = library.commit({{"sub/.gitattributes", "*.bat eol=crlf\n*.c ident\n"},
                                      {"sub/a.bat", "a\n"},
                                      {"sub/b.c", "$Id$\n"},
                                      {"c", "c\n"}});
  open(library.path()).check_out(commit, folder / "out");
  EXPECT_EQ(shell("git clone -q library clone; diff -r -x .git clone out; git -C out status --short"), "");
  EXPECT_EQ(text_of("out/sub/a.bat"), "a\r\n");
}

TEST_F(Checkout, ChangedAttributesConvertFilesThatDidNotChange) {
  const auto plain = library.commit({{"-a.bat", "a\n"}, {"b.bat", "b\n"}});
  const auto converted = library.commit({{".gitattributes", "*.bat eol=crlf\n"}});
  const auto other = library.commit({{".gitattributes", "*.cmd eol=crlf\n"}});
  const auto repository = open(library.path());
  for (const auto& commit : {plain, converted, other, converted, plain}) {
    repository.check_out(commit, folder / "out", Untracked::keep);
    EXPECT_EQ(text_of("out/-a.bat") + text_of("out/b.bat"), commit == converted ? "a\r\nb\r\n" : "a\nb\n");
    shell("touch -d tomorrow out/.git/written");
  }
}

TEST_F(Checkout, AFileThatADamagedCloneLacksIsNamed) {
  const auto commit = library.commit({{"sub/lost", "1"}});
  shell("cd library; rm -f .git/objects/$(git rev-parse HEAD:sub/lost | sed 's|..|&/|')");
  EXPECT_THAT([&] { open(library.path()).check_out(commit, folder / "out"); },
              fails_with("sub/lost", "git fsck"));
}

TEST_F(Checkout, SeveralAtOnceFromOneStore) {
  std::vector<std::string> commits;
  for (int i = 0; i < 6; ++i) commits.push_back(library.commit({{"a", std::to_string(i)}}));
  const auto shared = open(library.path());
  std::vector<std::future<void>> work;
  for (std::size_t i = 0; i < commits.size(); ++i) {
    work.push_back(std::async(std::launch::async, [&, i] {
      (i % 2 ? shared : open(library.path())).check_out(commits[i], folder / ("out" + std::to_string(i)));
    }));
  }
  for (auto& one : work) one.get();
  EXPECT_EQ(shell("cat out?/a"), "012345");
}

TEST_F(Snapshot, HoldsEditsAndNewFilesButNothingIgnored) {
  const auto head =
      library.commit({{"edited", "1"}, {"removed", "1"}, {"sub/same", "1"}, {".gitignore", "*.o"}});
  const auto repository = open(library.path());
  EXPECT_EQ(repository.resolve("WORKTREE"), head);

  shell("cd library; printf 2 >edited; rm removed; mkdir new; touch new/file a.o staged; git add staged");
  shell("git init -q library/stray");
  const auto before = fingerprint("library");
  const auto snapshot = repository.resolve("WORKTREE");

  EXPECT_THAT(repository.files(snapshot),
              ElementsAre(".gitignore", "edited", "new/file", "staged", "sub/same"));
  EXPECT_EQ(repository.read_file(snapshot, "edited"), "2");
  EXPECT_THAT(repository.commit(snapshot).parents, ElementsAre(head));
  EXPECT_EQ(open(library.path()).snapshot(), snapshot);
  EXPECT_EQ(fingerprint("library"), before);

  shell("printf 3 >library/edited");
  EXPECT_EQ(repository.read_file(repository.snapshot(), "edited"), "3");
}

TEST_F(Snapshot, KeepsTheFilesThatASparseCheckoutHides) {
  library.commit({{"shown/a", "1"}, {"hidden/b", "1"}});
  library.git("sparse-checkout set shown");
  shell("printf 2 >library/shown/a");
  const auto repository = open(library.path());
  EXPECT_THAT(repository.changed_files("", repository.snapshot()),
              ElementsAre(FieldsAre("shown/a", 1, 1, "shown/a")));
}

TEST_F(Snapshot, HoldsEditsThatGitWasToldToOverlook) {
  library.commit({{"a", "1"}, {"b", "1"}});
  library.git("update-index --assume-unchanged a");
  library.git("update-index --skip-worktree b");
  shell("printf 2 | tee library/a library/b");
  const auto repository = open(library.path());
  EXPECT_THAT(repository.changed_files("", repository.snapshot()), SizeIs(2));
}

TEST_F(Snapshot, NeedsAWorkTree) {
  library.commit({{"a", "1"}});
  EXPECT_THAT([&] { return open(url()).resolve("WORKTREE"); }, fails_with("has none", "--repo"));
}

}  // namespace
}  // namespace culprit::git

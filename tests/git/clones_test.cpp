// Repositories as they come.

#include <set>

#include <unistd.h>

#include "fixture.hpp"

namespace culprit::git {
namespace {

using test::fails_with;
using namespace testing;

// Six commits, in which the file "sub/n" holds 0 to 5. The second has the annotated tag v1.
class Clones : public GitTest {
 protected:
  Clones() {
    for (int i = 0; i < 6; ++i) commits.push_back(library.commit({{"sub/n", std::to_string(i)}}));
    library.git("tag -a v1 -m Release main~4");
    library.git("config uploadpack.allowFilter true");
  }

  // All that a bisection from v1 to main asks of a repository.
  void expect_bisectable(const std::string& location) {
    const auto repository = open(location);
    const auto good = repository.resolve("v1");
    const auto bad = repository.resolve("main");
    EXPECT_EQ(repository.merge_base(good, bad), commits[1]);
    EXPECT_THAT(hashes_of(repository.range(good, bad)), ElementsAreArray(commits.begin() + 2, commits.end()));
    const auto hashes = repository.content_hashes(commits, {"sub/*"});
    EXPECT_THAT(std::set(hashes.begin(), hashes.end()), SizeIs(6));
    repository.check_out(commits[3], folder / "out");
    EXPECT_EQ(text_of("out/sub/n"), "3");
    EXPECT_EQ(shell("git -C out describe --dirty"), "v1-2-g" + commits[3].substr(0, 7));
    EXPECT_THAT(repository.changed_files("", commits[2]), ElementsAre(FieldsAre("sub/n", 1, 1, "sub/n")));
    EXPECT_THAT(repository.revert(commits[4], bad).conflicts, ElementsAre("sub/n"));
    EXPECT_THAT(warnings, IsEmpty());
  }

  void expect_clone_bisectable(const std::string& options) {
    shell("git clone -q " + options + " " + url() + " clone");
    const auto before = fingerprint("clone");
    expect_bisectable(folder / "clone");
    EXPECT_EQ(fingerprint("clone"), before);
  }

  std::vector<std::string> commits;
};

TEST_F(Clones, Bare) { expect_clone_bisectable("--bare"); }
TEST_F(Clones, Shallow) { expect_clone_bisectable("--depth 1"); }
TEST_F(Clones, WithoutFiles) { expect_clone_bisectable("--filter=blob:none"); }
TEST_F(Clones, WithoutFolders) { expect_clone_bisectable("--filter=tree:0"); }
TEST_F(Clones, ShallowAndPartial) {
  expect_clone_bisectable("--depth 2 --filter=blob:none --origin upstream");
}

TEST_F(Clones, BorrowingFromAnother) {
  shell("git clone -q --shared library clone");
  expect_bisectable(folder / "clone");
}

TEST_F(Clones, ALinkedWorktreeHasItsOwnHead) {
  library.git("worktree add -q --detach ../linked main~1");
  library.git("config extensions.worktreeConfig true");
  library.git("config core.repositoryFormatVersion 1");
  expect_bisectable(folder / "linked");
  EXPECT_EQ(open(folder / "linked").resolve("WORKTREE"), commits[4]);
}

TEST_F(Clones, AUrlIsFetchedAgainAndWorksOfflineWithAWarning) {
  expect_bisectable(url());
  const auto head = library.commit({{"sub/n", "6"}});
  EXPECT_EQ(open(url()).resolve("HEAD"), head);
  EXPECT_EQ(open(url()).default_branch(), "main");

  shell("mv library away");
  EXPECT_EQ(open(url()).resolve("main"), head);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("fetched earlier")));
}

TEST_F(Clones, ARemotesBranchComesBeforeAHashThatStartsLikeItsName) {
  const auto digits = commits[0].substr(0, 6);
  library.git("branch add main~1");
  library.git("branch " + digits + " main~2");
  EXPECT_EQ(open(url()).resolve("add"), commits[4]);
  EXPECT_EQ(open(url()).resolve(digits), commits[3]);
  EXPECT_THAT([&] { return open(url()).resolve("f"); }, fails_with("unknown revision"));
}

TEST_F(Clones, WhatAKilledFetchLeftIsRemovedByTheNext) {
  EXPECT_EQ(open(url()).resolve("main"), commits[5]);
  shell("touch store/objects/pack/tmp_pack_a1b2c3 store/refs/remotes/origin/main.lock");
  const auto head = library.commit({{"sub/n", "6"}});
  EXPECT_EQ(open(url()).resolve("main"), head);
  EXPECT_EQ(shell("find store -name 'tmp_*'"), "");
}

TEST_F(Clones, AWrongUrlSaysHowToCheckIt) {
  EXPECT_THAT([&] { return open(url() + "-typo").resolve("main"); },
              fails_with("cannot fetch", "git ls-remote"));
}

TEST_F(Clones, AnotherOwners) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can give a folder away";
  shell("chown -R 54321 library");
  expect_bisectable(library.path());
}

TEST_F(Clones, OfflineAShallowCloneServesWhatItHasAndSaysWhatToRunForMore) {
  shell("git clone -q --depth 3 " + url() + " clone; mv library away");
  const auto repository = open(folder / "clone");
  EXPECT_EQ(repository.resolve("HEAD~2"), commits[3]);
  EXPECT_TRUE(repository.is_ancestor(commits[3], commits[5]));
  EXPECT_THAT(hashes_of(repository.range(commits[3], commits[5])), ElementsAre(commits[4], commits[5]));
  repository.check_out(commits[4], folder / "out");
  EXPECT_EQ(shell("git -C out rev-list --count HEAD"), "2");

  try {
    std::ignore = repository.resolve("v1");
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("shallow"));
    shell("mv away library; " + error.hint().substr(error.hint().find("git ")) + "; mv library away");
  }
  expect_bisectable(folder / "clone");
}

TEST_F(Clones, AShallowCloneWithoutARemoteSaysThatItsHistoryEnds) {
  shell("git clone -q --depth 2 " + url() + " clone; git -C clone remote remove origin");
  EXPECT_THAT([&] { return open(folder / "clone").range("", commits[5]); },
              fails_with("shallow", "complete clone"));
}

TEST_F(Clones, OfflineAPartialCloneSaysWhatToRun) {
  shell("git clone -q --filter=blob:none " + url() + " clone; mv library away");
  try {
    open(folder / "clone").check_out(commits[2], folder / "out");
    FAIL();
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("partial"));
    shell("mv away library; " + error.hint().substr(error.hint().find("git ")) + "; mv library away");
  }
  expect_bisectable(folder / "clone");
}

TEST_F(Clones, LfsFilesComeFromTheCloneOrElseItsRemote) {
  if (test::try_shell(folder.path(), "git lfs version").code != 0) GTEST_SKIP() << "git-lfs is not installed";
  library.git("lfs install --local");
  library.git("lfs track '*.bin'");
  const auto older = library.commit({{"weights.bin", "older"}});
  const auto newer = library.commit({{"weights.bin", "newer"}});
  shell("git clone -q " + url() +
        " clone; cd clone; git lfs install --local; git lfs pull; mv ../library ../away");
  const auto repository = open(folder / "clone");

  repository.check_out(newer, folder / "out");
  EXPECT_EQ(text_of("out/weights.bin"), "newer");
  EXPECT_THAT([&] { repository.check_out(older, folder / "out"); },
              fails_with("Git LFS", "git lfs fetch origin"));

  shell("mv away library");
  repository.check_out(older, folder / "out");
  EXPECT_EQ(text_of("out/weights.bin"), "older");
  EXPECT_EQ(shell("git -C out status --short; find clone/.git/lfs/objects -type f | wc -l"), "1");
}

TEST_F(Clones, Sha256IsRefusedByName) {
  shell("git init -q --object-format=sha256 new; git -C new commit -q --allow-empty -m First");
  EXPECT_THAT([&] { open(folder / "new"); }, fails_with("SHA-256", "SHA-1 copy"));
  EXPECT_THAT([&] { return open("file://" + (folder / "new").string()).resolve("HEAD"); },
              fails_with("SHA-256"));
}

TEST_F(Clones, AFetchSeesNewCommitsAndTagsWithoutTouchingTheClone) {
  for (const std::string options : {"", "--depth 1", "--filter=blob:none"}) {
    shell("rm -rf clone store; git clone -q " + options + " " + url() + " clone");
    const auto head = library.commit({{"sub/n", options}});
    const auto tag = "at-" + head;
    library.git("tag " + tag);
    const auto before = fingerprint("clone");
    const auto repository = open(folder / "clone");
    EXPECT_EQ(repository.fetch(options.empty() ? "origin/main" : "main"), head);
    EXPECT_EQ(repository.read_file(head, "sub/n"), options);
    EXPECT_EQ(repository.resolve(tag), head);
    EXPECT_EQ(fingerprint("clone"), before);
  }
}

TEST_F(Clones, WithoutARemoteAFetchGivesTheLocalBranch) {
  EXPECT_EQ(open(library.path()).fetch("main"), commits[5]);
  EXPECT_THAT([&] { return open(library.path()).fetch("mian"); }, fails_with("unknown revision \"mian\""));
}

TEST_F(Clones, AHeadThatAForcePushDroppedOutlivesTheUsersGarbageCollection) {
  shell("git clone -q " + url() + " clone");
  EXPECT_EQ(open(folder / "clone").fetch("main"), commits[5]);
  library.git("reset -q --hard main~2");
  const auto rewritten = library.commit({{"sub/n", "rewritten"}});
  EXPECT_EQ(open(folder / "clone").fetch("main"), rewritten);
  shell(
      "cd clone; git fetch -q; git reset -q --hard origin/main; git reflog expire --expire=now --all; "
      "git gc -q --prune=now; ! git cat-file -e " +
      commits[5]);

  const auto repository = open(folder / "clone");
  EXPECT_EQ(repository.read_file(commits[5], "sub/n"), "5");
  EXPECT_EQ(repository.merge_base(commits[5], rewritten), commits[3]);
}

TEST_F(Clones, AFetchUsesTheClonesOwnSshCommandAndCannotPrompt) {
  // Stands in for ssh: it runs the remote command here.
  write_file(folder / "ssh", "[ $SSH_ASKPASS_REQUIRE = force ] && ! true </dev/tty && exec sh -c \"$2\"");
  shell(
      "git clone -q library clone; cd clone; git config ssh.variant simple; git remote set-url origin "
      "example.invalid:$PWD/../library; git config core.sshCommand \"sh $PWD/../ssh\"");
  const auto head = library.commit({{"sub/n", "6"}});
  EXPECT_EQ(open(folder / "clone").fetch("main"), head);

  write_file(folder / "ssh", "echo 'Permission denied (publickey).' >&2; exit 255");
  EXPECT_THAT([&] { return open(folder / "clone").fetch("main"); },
              fails_with("Permission denied", "git ls-remote"));
}

}  // namespace
}  // namespace culprit::git

#include "fixture.hpp"

namespace culprit::git {
namespace {

using test::fails_with;
using namespace testing;

// library holds middle at third/middle, which holds leaf. `newer` moves both.
class Submodules : public GitTest {
 protected:
  Submodules() {
    leaf.commit({{"leaf", "1"}});
    middle.git(allow + "submodule add -q ../leaf leaf");
    middle_before = middle.commit({{"middle", "1"}});
    bare = library.commit({{"a", "1"}});
    library.git(allow + "submodule add -q --name other-name ../middle third/middle");
    older = library.commit({});

    leaf.commit({{"leaf", "2"}});
    middle.git("-C leaf pull -q");
    middle_after = middle.commit({{"middle", "2"}});
    library.git("-C third/middle pull -q");
    library.git(allow + "submodule update -q --init --recursive --remote");
    newer = library.commit({});
  }

  std::string contents() const { return shell("cat out/third/middle/middle out/third/middle/leaf/leaf"); }

  const std::string allow = "-c protocol.file.allow=always ";
  test::TestRepository leaf{folder / "leaf"};
  test::TestRepository middle{folder / "middle"};
  std::string bare, older, newer, middle_before, middle_after;
};

TEST_F(Submodules, NestedOnesComeFromTheUsersCloneAndFollowEachMove) {
  shell("rm -rf leaf middle");
  const auto before = fingerprint("library");
  const auto repository = open(library.path());

  repository.check_out(older, folder / "out");
  EXPECT_EQ(contents(), "11");
  shell("touch out/third/middle/leaf/a.o");
  repository.check_out(newer, folder / "out");
  EXPECT_EQ(contents(), "22");
  EXPECT_EQ(shell("cd out; git submodule -q update --init --recursive 2>/dev/null; git status --short"), "");
  repository.check_out(bare, folder / "out", Untracked::keep);
  EXPECT_EQ(shell("ls out"), "a");
  EXPECT_EQ(fingerprint("library"), before);
}

TEST_F(Submodules, ThoseNeverClonedAreFetchedByTheirRelativeUrls) {
  shell("git clone -q library clone");
  for (const auto& location : {(folder / "clone").string(), url()}) {
    shell("rm -rf store out");
    open(location).check_out(older, folder / "out");
    EXPECT_EQ(contents(), "11");
  }
}

TEST_F(Submodules, OneNeverClonedAndOutOfReachStaysEmptyWithAWarning) {
  shell("git clone -q library clone; rm -rf middle");
  const auto repository = open(folder / "clone");
  repository.check_out(newer, folder / "out");
  repository.check_out(older, folder / "out");
  EXPECT_EQ(shell("ls -A out/third/middle"), "");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("third/middle is left empty")));
}

TEST_F(Submodules, ACommitThatTheUsersSubmoduleLacksIsFetchedOrNamed) {
  const auto unseen = middle.commit({{"middle", "3"}});
  const auto repository = open(library.path());
  const auto moved = repository.with_submodule_at(newer, "third/middle", unseen);

  shell("mv middle away");
  EXPECT_THAT([&] { repository.check_out(moved, folder / "out"); },
              fails_with("third/middle", "fetch origin " + unseen));
  shell("mv away middle");
  repository.check_out(moved, folder / "out");
  EXPECT_EQ(contents(), "32");
}

TEST_F(Submodules, AMoveLeadsIntoTheSubmodulesOwnHistory) {
  const auto repository = open(library.path());
  EXPECT_THAT(repository.moved_submodules("", newer),
              ElementsAre(FieldsAre("third/middle", middle_before, middle_after)));
  EXPECT_THAT(hashes_of(repository.submodule(newer, "third/middle").range(middle_before, middle_after)),
              ElementsAre(middle_after));
  EXPECT_THAT([&] { return repository.submodule(newer, "a"); }, fails_with("no submodule at a"));
}

TEST_F(Submodules, UncommittedEditsInsideThemArePartOfTheSnapshot) {
  const auto repository = open(library.path());
  EXPECT_EQ(repository.snapshot(), newer);
  shell("printf 7 >library/third/middle/leaf/leaf");
  const auto before = fingerprint("library");
  repository.check_out(repository.snapshot(), folder / "out");
  EXPECT_EQ(contents(), "27");
  EXPECT_EQ(fingerprint("library"), before);
}

}  // namespace
}  // namespace culprit::git

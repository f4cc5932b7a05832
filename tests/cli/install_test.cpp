// What `cmake --install` leaves, used from another folder than the one it was installed in.
#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;

class Install : public testing::Test {
 protected:
  Install() {
    shell("cmake --install " + shell_quote(BUILD_FOLDER) + " --prefix \"$PWD/first\" && mv first moved");
  }

  std::string shell(const std::string& script) const { return test::shell(folder.path(), script); }

  test::TempFolder folder;
};

TEST_F(Install, AMovedTreeHasTheProgramItsManualItsCompletionAndTheTimingHeader) {
  EXPECT_THAT(shell("moved/bin/culprit --version"), testing::StartsWith("culprit 0."));
  EXPECT_THAT(read_file(folder / "moved/share/man/man1/culprit.1"), HasSubstr("\\-\\-first\\-parent"));
  EXPECT_THAT(read_file(folder / "moved/share/zsh/vendor-completions/_culprit"),
              HasSubstr("--first-parent["));
  EXPECT_EQ(
      shell("bash -c '. moved/share/bash-completion/completions/culprit; COMP_WORDS=(culprit bisect --thr); "
            "COMP_CWORD=2; _culprit; echo $COMPREPLY'"),
      "--threshold");

  write_file(folder / "user/CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.20)
project(User CXX)
find_package(Culprit 0.1 REQUIRED)
add_executable(bench bench.cpp)
target_link_libraries(bench Culprit::timing))");
  write_file(folder / "user/bench.cpp", R"(
#include <culprit_timing.hpp>
int main(int argc, char** argv) {
  return culprit::timing::run(argc, argv, [](auto& suite) { suite.host("idle", [] {}); });
})");
  shell("cmake -S user -B built -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/moved\" && cmake --build built");
  EXPECT_THAT(shell("built/bench >timings && moved/bin/culprit parse timings --json"),
              HasSubstr("\"case\":\"idle\""));
}

}  // namespace
}  // namespace culprit

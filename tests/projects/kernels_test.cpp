// `culprit kernels` with the real nvcc.
#include "model/kernels.hpp"

#include <fmt/core.h>

#include "fixture.hpp"
#include "support/shell.hpp"

namespace culprit {
namespace {

class Kernels : public ProjectTest {
 protected:
  void SetUp() override {
    if (run("command -v nvcc").code != 0) GTEST_SKIP() << "There is no nvcc.";
    commit({{"Makefile",
             "lib.a: scale.cubin\n\tsleep 1\nscale.cubin: src/scale.cu\n\techo '#define ONE 1' >made.h\n"
             "\tnvcc -I. $(FLAGS) -cubin $< -o $@\n"},
            {"factor.h", "#define FACTOR 2\n"},
            {"src/scale.cu", source("")}});
    write_config("build: make\n");
  }

  static std::string source(const std::string& more) {
    return more + R"(
#include "factor.h"
#include "made.h"
__global__ void scale(float* x) { *x = *x * FACTOR / x[ONE]; }
__global__ void zero(float* x) { *x = 0; }
)";
  }

  void commit(const std::map<std::string, std::string>& files) {
    commits.push_back(repository.commit(files));
  }

  void edit_makefile(const std::string& script) {
    ASSERT_EQ(run("sed -i '" + script + "' Makefile").code, 0);
    commit({});
  }

  static std::vector<std::string> statuses(const KernelComparison& result) {
    std::vector<std::string> all;
    for (const auto& kernel : result.kernels)
      all.push_back(kernel.name + " " + std::string(name_of(kernel.status)));
    return all;
  }

  [[nodiscard]] std::vector<long> changed_at(const KernelHistory& history) const {
    std::vector<long> numbers;
    for (const auto& one : history.changes)
      numbers.push_back(std::ranges::find(commits, one.commit) - commits.begin());
    return numbers;
  }
};

TEST_F(Kernels, CommentsHostCodeAndTheCheckoutsPathLeaveEveryKernelTheSame) {
  commit({{"src/scale.cu", source("// A comment.\n\nint on_the_host() { return 7; }")}});
  EXPECT_THAT(statuses(ask<KernelComparison>("culprit kernels main~1 main", 0)),
              testing::ElementsAre("scale(float*) same", "zero(float*) same"));
  const auto here = ask<KernelList>("culprit kernels main --kernel scale", 0);
  const auto elsewhere =
      ask<KernelList>("culprit kernels main --kernel 'sc*' --state '../quite another place'", 0);
  EXPECT_EQ(here.kernels.at(0).code.fingerprint, elsewhere.kernels.at(0).code.fingerprint);
  EXPECT_EQ(here.cost.runs, 0);

  write_file(repository.path() / "factor.h", "#define FACTOR 3\n__global__ void added(int* x) { ++*x; }\n");
  EXPECT_THAT(statuses(ask<KernelComparison>("culprit kernels main WORKTREE", 0)),
              testing::ElementsAre("scale(float*) changed", "added(int*) added", "zero(float*) same"));
  EXPECT_THAT(run("culprit kernels main WORKTREE --markdown").out,
              testing::HasSubstr("| `scale` | changed |"));
  EXPECT_THAT(run("culprit show").out, testing::HasSubstr("changes 1 kernel and adds 1 kernel"));
  const auto mistyped = run("culprit kernels main --kernel scael");
  EXPECT_EQ(mistyped.code, 2);
  EXPECT_THAT(mistyped.err, testing::HasSubstr("there are scale and zero"));
}

TEST_F(Kernels, ARangeIsProbedThroughAChangeThatIsUndoneAndAHeaderThatComesAndGoes) {
  commit({{"notes", "1"}});
  commit({{"factor.h", "#include \"extra.h\"\n"}, {"extra.h", "#define FACTOR 2\n"}});
  commit({{"extra.h", "#define FACTOR 5\n"}});
  commit({{"src/scale.cu", source("// Harmless.")}});
  commit({{"factor.h", "#define FACTOR 2\n"}});
  commit({{"notes", "2"}});
  const auto history =
      ask<KernelHistory>(fmt::format("culprit kernels {}..main --kernel scale", commits[0]), 0);
  EXPECT_THAT(changed_at(history), testing::ElementsAre(3, 5));
  EXPECT_EQ(history.cost.builds, 2);
}

TEST_F(Kernels, OneThatComesAndGoesInAnotherFileIsListed) {
  edit_makefile("1s|$| docs/other.cubin|; $a %.cubin: %.cu; nvcc -cubin $< -o $@");
  for (const auto* text : {"", "__global__ void brief(int* x) { *x = 1; }\n", "// Gone.\n", ""})
    commit({{"docs/other.cu", text}});
  EXPECT_THAT(changed_at(ask<KernelHistory>(fmt::format("culprit kernels {}..main", commits[2]), 0)),
              testing::ElementsAre(3, 4));
}

TEST_F(Kernels, ARangeIsBuiltWhereAFlagChangesAndFollowsAMovedFile) {
  commit({{"notes", "1"}});
  edit_makefile("s/$(FLAGS)/--use_fast_math/");
  commit({{"notes", "2"}});
  ASSERT_EQ(run("git mv src/scale.cu src/moved.cu").code, 0);
  edit_makefile("s/scale.cu$/moved.cu/");
  commit({{"factor.h", "#define FACTOR 5\n"}});
  commit({{"notes", "3"}});
  const auto history =
      ask<KernelHistory>(fmt::format("culprit kernels {}..main --kernel scale", commits[0]), 0);
  EXPECT_THAT(changed_at(history), testing::ElementsAre(2, 5));
  EXPECT_LT(history.cost.builds, 7);
}

}  // namespace
}  // namespace culprit

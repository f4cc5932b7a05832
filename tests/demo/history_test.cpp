#include "demo/history.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/error_matchers.hpp"
#include "support/shell.hpp"
#include "support/temp_folder.hpp"

namespace culprit::demo {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(DemoHistory, EveryEditAppliesWhateverIsPlanted) {
  const std::set<std::string> all = parse_kinds({"all"});
  ASSERT_EQ(all.size(), 5U);
  for (const Backend backend : {Backend::cuda, Backend::host}) {
    for (unsigned choice = 0; choice < 1U << all.size(); ++choice) {
      std::set<std::string> kinds;
      for (unsigned bit = 0; const std::string& kind : all) {
        if ((choice >> bit++ & 1) != 0) kinds.insert(kind);
      }
      const std::vector<Step> steps = history(backend, kinds);
      const std::size_t planted =
          std::ranges::count_if(steps, [](const Step& step) { return step.planted.has_value(); });
      EXPECT_EQ(planted, kinds.size() + kinds.count("chain"));
      EXPECT_GT(steps.size() - planted, 64U);
    }
  }
}

TEST(DemoHistory, TheChainIsPartlyFixedLater) {
  std::vector<bool> fixes;
  for (const Step& step : history(Backend::cuda, {"chain"})) {
    if (step.planted) fixes.push_back(step.planted->direction == Direction::improvement);
  }
  EXPECT_THAT(fixes, ElementsAre(false, true));
}

TEST(DemoHistory, KindsAreNamedOneByOneOrAllOrNone) {
  EXPECT_THAT(parse_kinds({"copy", "chain", "copy"}), ElementsAre("chain", "copy"));
  EXPECT_THAT(parse_kinds({"none"}), IsEmpty());
  EXPECT_THAT([] { (void)parse_kinds({"spill"}); }, fails_with("\"spill\"", "attention"));
  EXPECT_THAT([] { (void)parse_kinds({"none", "copy"}); }, fails_with("both none and a slowdown"));
}

// Equal machine code at a fixed alignment is what makes a commit innocent.
TEST(DemoHistory, EveryCommitCompilesAndOnlyPlantedOnesChangeTheKernelsMachineCode) {
  const test::TempFolder folder;
  const auto build = [&](const std::string& target) {
    return test::shell(folder.path(), "make -s -j2 -f kernels/Makefile BACKEND=host " + target);
  };
  std::string last_code;
  for (const Step& step : history(Backend::host, parse_kinds({"all"}))) {
    for (const auto& [path, text] : step.files) write_file(folder / path, text);
    build("library");
    const std::string code = test::shell(folder.path(), R"(
      for object in build/host/*.cpp.o; do objcopy -O binary -j .text "$object" text && cksum text; done)");
    if (!last_code.empty()) {
      EXPECT_EQ(code != last_code, step.planted.has_value()) << step.subject;
    }
    last_code = code;
  }
  EXPECT_THAT(build("check"), testing::HasSubstr("ok"));
}

TEST(DemoHistory, AllPlantedCudaCodeCompilesAndOnlyAttentionSpills) {
  const test::TempFolder folder;
  if (test::try_shell(folder.path(), "command -v nvcc").code != 0) GTEST_SKIP() << "There is no nvcc.";
  for (const Step& step : history(Backend::cuda, parse_kinds({"all"}))) {
    for (const auto& [path, text] : step.files) write_file(folder / path, text);
  }
  const std::string spilling = test::shell(folder.path(), R"(
    make -s -j2 -O -f kernels/Makefile CUDAARCH=sm_80 CUDAFLAGS='-Xptxas -v' >log 2>&1 || { cat log >&2; exit 1; }
    grep -B 1 ' [1-9][0-9]* bytes spill stores' log | grep 'Function properties')");
  EXPECT_THAT(split_lines(spilling), ElementsAre(testing::HasSubstr("attend")));
}

}  // namespace
}  // namespace culprit::demo

// `culprit demo` as a user runs it.
#include <gmock/gmock.h>

#include "support/project.hpp"

namespace culprit {
namespace {

using testing::HasSubstr;

class Demo : public testing::Test, protected test::Project {};

// These timings are real, but the slowdown is severalfold and a sample is far shorter than a time slice.
TEST_F(Demo, WithoutAGpuItSaysSoAndFindsItsPlantedCommitInTheHostCode) {
  const auto done = run("CUDA_VISIBLE_DEVICES= culprit demo --dir '../a demo'");
  EXPECT_EQ(done.code, 0) << done.err << done.out;
  EXPECT_THAT(done.err, HasSubstr("No NVIDIA GPU is visible, so this is demo --cpu."));
  EXPECT_THAT(done.out, HasSubstr("Round attention's scores alike everywhere"));
  EXPECT_THAT(done.out, HasSubstr("+  volatile float sum = 0;"));
  EXPECT_THAT(done.out, HasSubstr("Right: that is the planted commit."));
}

TEST_F(Demo, ItsRepositoryAndConfigServeTheOtherCommands) {
  const auto made = run("culprit demo --cpu --plant none --no-bisect --json --dir ../demo");
  EXPECT_EQ(made.code, 0) << made.err;
  EXPECT_THAT(made.out, HasSubstr(R"("good":"v1.0","bad":"main","commits":64,"planted":[])"));

  const auto measured = run("cd ../demo && culprit run v1.1");
  EXPECT_EQ(measured.code, 0) << measured.err;
  EXPECT_THAT(measured.out, HasSubstr("matmul/tn"));
}

TEST_F(Demo, AnUnknownSlowdownIsRefusedBeforeAnythingIsWritten) {
  const auto done = run("culprit demo --plant spill --dir ../demo");
  EXPECT_EQ(done.code, 2);
  EXPECT_THAT(done.err, HasSubstr("no slowdown called \"spill\""));
  EXPECT_FALSE(std::filesystem::exists(folder / "demo"));
}

}  // namespace
}  // namespace culprit

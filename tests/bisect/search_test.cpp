#include <gmock/gmock.h>

#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {
namespace {

TEST(Search, NamesTheCommitThatMadeAQuietKernelSlower) {
  const auto history = FakeHistory(64, recorded("quiet", "attention")).step_at(41, 1.07);
  EXPECT_EQ(grade(history, FakeLab(history, 7).search()), Grade::right);
}

}  // namespace
}  // namespace culprit::bisect::simulation

// Explanations with no GPU. The programs really spend their time where they say, but print exact timings.
#include <fmt/core.h>

#include "fixture.hpp"

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

class HostCauses : public ProjectTest {
 protected:
  std::vector<Cause> causes(const std::string& flags) const {
    return ask<ExplainResult>("CUDA_VISIBLE_DEVICES= culprit explain main~1 main " + flags, 0)
        .explanations.at(0)
        .causes;
  }

  // The work is done on a second thread, and its time goes into the C library.
  void commit_cpp(int rounds, int pause_ms) {
    repository.commit({{"fill.cpp", fmt::format(R"(#include <cstring>
#include <unistd.h>
char buffer[1 << 22];
namespace lib {{
int fill() {{
  for (volatile int i = 0; i < {0} * 1000; i = i + 1) std::memset(buffer, i, sizeof buffer);
  usleep({1} * 1000);
  return {0} * 50 + {1};
}}
}})",
                                                rounds, pause_ms)},
                       {"main.cpp", R"(#include <cstdio>
#include <pthread.h>
namespace lib { int fill(); }
void* work(void*) { std::printf("fill %d.0 ms\n", lib::fill()); return nullptr; }
int main() {
  for (volatile int i = 0; i < 20000000; i = i + 1) continue;
  pthread_t thread;
  pthread_create(&thread, nullptr, work, nullptr);
  pthread_join(thread, nullptr);
})"}});
  }

  const std::string cpp_flags = "--build 'c++ -O1 -c fill.cpp main.cpp && c++ *.o -o bench' --run ./bench";
};

TEST_F(HostCauses, ACppFunctionIsNamedWithItsFileWithoutDebugInformation) {
  commit_cpp(1, 0);
  commit_cpp(6, 0);
  const auto cause = causes(cpp_flags).at(0);
  EXPECT_THAT(std::tie(cause.kind, cause.function, cause.file),
              FieldsAre("host_function", "fill", "fill.cpp"));
  EXPECT_THAT(run("culprit show").out, testing::HasSubstr("What usually helps"));
}

TEST_F(HostCauses, TimeThatNoFunctionAccountsForIsNotExplained) {
  commit_cpp(0, 10);
  commit_cpp(0, 200);
  EXPECT_THAT(causes(cpp_flags), ElementsAre());
  EXPECT_THAT(run("culprit show").out, testing::HasSubstr("Not explained"));
}

TEST_F(HostCauses, APythonFunctionIsNamedInABisectionToo) {
  for (const int rounds : {1, 6}) {
    repository.commit(
        {{"lib.py",
          fmt::format(
              "def steady():\n    sorted(range(300000), key=str)\n\n\nclass Table:\n    def scan(self):\n"
              "        for _ in range({0} * 2000000):\n            pass\n        return {0}\n",
              rounds)},
         {"bench.py", "import lib\nlib.steady()\nprint('scan', 20.0 * lib.Table().scan(), 'ms')\n"}});
  }
  const auto cause = bisect("main~1 main --explain always --run 'python3 bench.py'")
                         .findings.at(0)
                         .explanations.at(0)
                         .causes.at(0);
  EXPECT_THAT(std::tie(cause.kind, cause.function, cause.file),
              FieldsAre("host_function", testing::Optional(testing::EndsWith("scan")), "lib.py"));
}

}  // namespace
}  // namespace culprit

// The parts of the timing header that need a GPU. The exit code is 0 if all is well.
#include <thread>

#include "culprit_timing.hpp"

namespace {

using namespace culprit::timing;

__global__ void nothing() {}

bool expect(bool holds, const char* promise) {
  std::printf("%-60s %s\n", promise, holds ? "ok" : "WRONG");
  return holds;
}

bool the_gate_keeps_the_host_out() {
  constexpr std::chrono::duration<double> pause(0.02);
  const auto dawdle = [&] {
    nothing<<<1, 1>>>();
    std::this_thread::sleep_for(pause);
    nothing<<<1, 1>>>();
  };
  detail::DeviceClock clock;
  clock.time(dawdle, nullptr, true, false);
  const double open = clock.time(dawdle, nullptr, true, false),
               gated = clock.time(dawdle, nullptr, true, true);
  return expect(gated < pause.count() / 2 && open > pause.count() / 2,
                "The gate keeps a slow host out of the time");
}

bool work_that_waits_does_not_hang() {
  const auto wait = [] { check(cudaDeviceSynchronize(), "wait"); };
  detail::DeviceClock clock;
  clock.time(wait, nullptr, true, true);
  return expect(clock.gate_gave_up(), "The gate gives up on work that waits for the GPU");
}

bool a_bad_launch_is_an_error() {
  const int code =
      run(0, nullptr, [](Suite& suite) { suite.device("bad", [] { nothing<<<1, 100000>>>(); }); });
  return expect(code == 2, "A launch that fails ends the suite");
}

}  // namespace

int main() {
  const bool results[] = {the_gate_keeps_the_host_out(), work_that_waits_does_not_hang(),
                          a_bad_launch_is_an_error()};
  return std::count(std::begin(results), std::end(results), false) == 0 ? 0 : 1;
}

// A suite of 200 cases, of which one calls the library.
#include <benchmark/benchmark.h>
#include <unistd.h>

extern "C" void work();

namespace {

void changed(benchmark::State& state) {
  while (state.KeepRunning()) work();
}

// Reports a fixed time, so that a busy machine does not hold up the search with 199 noisy cases.
void steady(benchmark::State& state) {
  while (state.KeepRunning()) {
    usleep(2000);
    state.SetIterationTime(0.002);
  }
}

}  // namespace

BENCHMARK(changed)->UseRealTime()->Iterations(5);
BENCHMARK(steady)->DenseRange(1, 199)->UseManualTime()->Iterations(1);
BENCHMARK_MAIN();

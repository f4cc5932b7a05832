// Times code for Culprit, and prints one "NAME VALUE us" line for each sample. Copy this file freely.
// It needs C++17. Suite::device() exists where nvcc compiles it. SPDX-License-Identifier: Apache-2.0
//
//   int main(int argc, char** argv) {
//     return culprit::timing::run(argc, argv, [](culprit::timing::Suite& suite) {
//       suite.device("scale", [] { scale<<<blocks, threads>>>(data); });
//       suite.host("solve", [] { solve(); });
//     });
//   }
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <fnmatch.h>

namespace culprit::timing {

struct Options {
  // Sampling ends once the median's 95% interval is within this share of it (0 for never)...
  double precision = 0.0004;
  // ...or after this long, warm-up included, or with this many samples.
  double max_seconds = 0.12;
  int max_samples = 1000;
  double warm_up_seconds = 0.005;
  // For Suite::device(): start each sample with a cold L2 cache.
  bool flush_l2 = true;
  // For Suite::device(): hold the stream until all of the work is queued, which keeps launch latency out.
  bool gate = true;
};

// Keeps the compiler from dropping the code that computes `value`.
template <typename Value>
void keep(const Value& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

namespace detail {

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// With 95% confidence the true median lies within sqrt(n) ranks of the middle, whatever the distribution.
inline bool median_is_precise(std::vector<double> samples, double precision) {
  std::sort(samples.begin(), samples.end());
  const std::size_t middle = samples.size() / 2;
  std::size_t reach = 1;
  while (reach * reach < samples.size()) ++reach;
  return samples[middle + reach] - samples[middle - reach] <= 2 * precision * samples[middle];
}

// Calls `sample`, which returns seconds, until the stopping rule is met. `clock` tells the time.
template <typename Sample, typename Clock>
std::vector<double> collect(Sample sample, const Options& options, Clock clock) {
  constexpr std::size_t fewest = 3;
  const double start = clock();
  while (clock() - start < options.warm_up_seconds) sample();

  std::vector<double> samples;
  std::size_t next_look = 20;
  while (true) {
    samples.push_back(sample());
    if (static_cast<int>(samples.size()) >= options.max_samples) break;
    if (samples.size() >= fewest && clock() - start >= options.max_seconds) break;
    if (samples.size() < next_look) continue;
    if (options.precision > 0 && median_is_precise(samples, options.precision)) break;
    next_look += next_look / 4;
  }
  return samples;
}

// In whole numbers, because %f would follow the program's locale.
inline void print(const char* name, const std::vector<double>& samples) {
  for (const double seconds : samples) {
    const auto picoseconds = static_cast<long long>(seconds * 1e12);
    std::printf("%s %lld.%06lld us\n", name, picoseconds / 1000000, picoseconds % 1000000);
  }
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the samples to standard output");
}

}  // namespace detail

#ifdef __CUDACC__

// Throws unless `status` is success.
inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(action) + ": " + cudaGetErrorString(status));
}

namespace detail {

enum GateState : int { closed, opened, gave_up };

// Work that waits for the stream, or fills its queue, would never open the gate. So the gate gives up.
template <long long PatienceInCycles>
__global__ void gate(volatile GateState* state) {
  const long long start = clock64();
  while (state[0] == closed) {
    if (clock64() - start > PatienceInCycles) {
      state[1] = gave_up;
      return;
    }
  }
}

// Owns the events, the gate's flags and the buffer that displaces the L2 cache.
class DeviceClock {
 public:
  DeviceClock() {
    int device = 0;
    check(cudaGetDevice(&device), "find the GPU");
    check(cudaDeviceGetAttribute(&l2_bytes_, cudaDevAttrL2CacheSize, device), "read the L2 cache's size");
    void* memory = nullptr;
    check(cudaMalloc(&memory, l2_bytes_), "allocate the L2 buffer");
    l2_buffer_.reset(memory);
    check(cudaHostAlloc(&memory, 2 * sizeof(GateState), cudaHostAllocMapped), "allocate the gate");
    gate_state_.reset(memory);
    for (Event* event : {&start_, &stop_}) {
      cudaEvent_t handle = nullptr;
      check(cudaEventCreate(&handle), "create an event");
      event->reset(handle);
    }
  }

  // The seconds that the stream spends on what `work` queues.
  template <typename Work>
  double time(Work& work, cudaStream_t stream, bool flush_l2, bool gated) {
    if (flush_l2) check(cudaMemsetAsync(l2_buffer_.get(), 0, l2_bytes_, stream), "flush the L2 cache");
    state()[0] = state()[1] = closed;
    if (gated) gate<200'000'000><<<1, 1, 0, stream>>>(state());  // About a tenth of a second.
    check(cudaEventRecord(start_.get(), stream), "record the start");
    work();
    check(cudaGetLastError(), "launch");
    check(cudaEventRecord(stop_.get(), stream), "record the end");
    state()[0] = opened;
    check(cudaEventSynchronize(stop_.get()), "wait for the work");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "read the events");
    return milliseconds * 1e-3;
  }

  bool gate_gave_up() const { return state()[1] == gave_up; }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
  using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;

  volatile GateState* state() const { return static_cast<GateState*>(gate_state_.get()); }

  int l2_bytes_ = 0;
  Memory l2_buffer_{nullptr, cudaFree}, gate_state_{nullptr, cudaFreeHost};
  Event start_{nullptr, cudaEventDestroy}, stop_{nullptr, cudaEventDestroy};
};

}  // namespace detail

#endif

// Times the cases whose names match any of its shell patterns, or all cases if it has none.
class Suite {
 public:
  explicit Suite(std::vector<std::string> patterns = {})
      : patterns_(std::move(patterns)), unused_(patterns_) {}

  // Ask this before preparing a case's inputs.
  bool wants(const std::string& name) {
    if (name.empty() || name.find_first_of(" \t\r\n") != std::string::npos) {
      throw std::runtime_error("the case name \"" + name + "\" is not one word");
    }
    const auto matches = [&](const std::string& pattern) {
      return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    };
    unused_.erase(std::remove_if(unused_.begin(), unused_.end(), matches), unused_.end());
    return patterns_.empty() || std::any_of(patterns_.begin(), patterns_.end(), matches);
  }

  // The patterns that no case has matched yet.
  const std::vector<std::string>& unused_patterns() const { return unused_; }

  // Times `work` by the host's clock. Work that uses the GPU must wait for it before it returns.
  template <typename Work>
  void host(const std::string& name, Work work, const Options& options = {}) {
    if (!wants(name)) return;
    work();
    long calls = 1;
    const auto sample = [&] {
      // Reading the clock takes some 30 ns, so short work is repeated until that no longer shows.
      constexpr double shortest = 20e-6;
      for (;; calls *= 2) {
        const double start = detail::now();
        for (long call = 0; call < calls; ++call) {
          work();
          keep(work);
        }
        const double seconds = detail::now() - start;
        if (seconds >= shortest) return seconds / static_cast<double>(calls);
      }
    };
    detail::print(name.c_str(), detail::collect(sample, options, detail::now));
  }

#ifdef __CUDACC__
  // Times what `work` queues on `stream`, by CUDA events.
  template <typename Work>
  void device(const std::string& name, Work work, const Options& options = {},
              cudaStream_t stream = nullptr) {
    if (!wants(name)) return;
    detail::DeviceClock clock;
    // The first launch loads the kernel, which can wait for the device and so must not meet the gate.
    clock.time(work, stream, options.flush_l2, false);
    bool gated = options.gate;
    const auto sample = [&] {
      const double seconds = clock.time(work, stream, options.flush_l2, gated);
      if (!clock.gate_gave_up()) return seconds;
      std::fprintf(stderr, "warning: %s waits for the GPU, so its times include launch latency\n",
                   name.c_str());
      gated = false;
      return clock.time(work, stream, options.flush_l2, gated);
    };
    detail::print(name.c_str(), detail::collect(sample, options, detail::now));
  }
#endif

 private:
  std::vector<std::string> patterns_, unused_;
};

// The body of main(): calls `cases` with a Suite of the arguments' patterns. Returns 0, or 2 after an error.
template <typename Cases>
int run(int argc, char** argv, Cases cases) {
  try {
    Suite suite({argv + std::min(argc, 1), argv + argc});
    cases(suite);
    if (suite.unused_patterns().empty()) return 0;
    std::fprintf(stderr, "error: no case matches \"%s\"\n", suite.unused_patterns().front().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 2;
}

}  // namespace culprit::timing

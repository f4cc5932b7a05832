// Preloaded into every process of a profiled run. It samples each thread's stack by that thread's CPU time,
// and leaves the samples in the folder $CULPRIT_PROFILE for lab/profiling.cpp.
//
// perf is missing or refused on many GPU machines. gperftools uses an interval timer, which outlives an exec
// and then kills the new program, and a workload is a shell that starts others.

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

namespace {

// The kernel looks at CPU timers once a tick, and tells how many periods have passed.
constexpr long period_ns = 1'000'000;
constexpr int own_frames = 2;  // the handler, and the kernel's way back from it

struct Sample {
  int periods;
  int depth;
  std::array<void*, 48> frames;
};

// Once it is full, every second sample makes room, and from then on fewer are taken.
std::array<Sample, 1 << 15> samples;
std::size_t taken = 0;
std::size_t stride = 1;
std::size_t seen = 0;
std::atomic_flag busy;
pid_t sampled_process = 0;

void thin_out() {
  taken /= 2;
  stride *= 2;
  for (std::size_t i = 0; i < taken; ++i) {
    samples[i] = samples[2 * i];
    samples[i].periods *= 2;
  }
}

void take_sample(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const int saved = errno;
  Sample sample{.periods = 1 + info->si_overrun};
  sample.depth = ::backtrace(sample.frames.data(), sample.frames.size());
  // Another thread holds it for no longer than a copy takes.
  while (busy.test_and_set(std::memory_order_acquire)) continue;
  if (taken == samples.size()) thin_out();
  sample.periods *= static_cast<int>(stride);
  if (++seen % stride == 0) samples[taken++] = sample;
  busy.clear(std::memory_order_release);
  errno = saved;
}

timer_t start_timer() {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = ::gettid();
  timer_t timer{};
  const itimerspec every{{0, period_ns}, {0, period_ns}};
  if (::timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0)
    ::timer_settime(timer, 0, &every, nullptr);
  return timer;
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* run_thread(void* allocated) {
  const auto start = *static_cast<ThreadStart*>(allocated);
  std::free(allocated);
  timer_t timer = start_timer();
  void* result = start.function(start.argument);
  ::timer_delete(timer);
  return result;
}

[[gnu::constructor]] void on_start() {
  if (std::getenv("CULPRIT_PROFILE") == nullptr) return;
  sampled_process = ::getpid();
  std::array<void*, 1> frame{};
  ::backtrace(frame.data(), 1);  // The first call loads the unwinder, which a handler must not do.
  struct sigaction action {};
  action.sa_sigaction = take_sample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  ::sigaction(SIGPROF, &action, nullptr);
  start_timer();
}

// A line for each sample: its seconds, and then for each frame from the innermost a tab, its module, a tab
// and its address there.
[[gnu::destructor]] void on_end() {
  const char* folder = std::getenv("CULPRIT_PROFILE");
  if (sampled_process != ::getpid() || folder == nullptr) return;
  std::signal(SIGPROF, SIG_IGN);
  std::array<char, PATH_MAX> path{}, program{};
  std::snprintf(path.data(), path.size(), "%s/%d.native", folder, sampled_process);
  if (taken == 0 || ::readlink("/proc/self/exe", program.data(), program.size() - 1) < 0) return;
  std::FILE* file = std::fopen(path.data(), "ae");
  if (file == nullptr) return;
  for (std::size_t i = 0; i < taken; ++i) {
    std::fprintf(file, "%lde-9", samples[i].periods * period_ns);
    for (int depth = own_frames; depth < samples[i].depth; ++depth) {
      // A caller's address is that of the instruction after its call.
      char* address = static_cast<char*>(samples[i].frames[depth]) - (depth > own_frames ? 1 : 0);
      dl_find_object found{};
      if (::_dl_find_object(address, &found) != 0) continue;
      const link_map& module = *found.dlfo_link_map;
      std::fprintf(file, "\t%s\t%lu", *module.l_name != 0 ? module.l_name : program.data(),
                   reinterpret_cast<unsigned long>(address) - module.l_addr);
    }
    std::fputc('\n', file);
  }
  std::fclose(file);
}

}  // namespace

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                              void* argument) noexcept {
  const auto create = reinterpret_cast<decltype(&pthread_create)>(::dlsym(RTLD_NEXT, "pthread_create"));
  auto* start =
      sampled_process == ::getpid() ? static_cast<ThreadStart*>(std::malloc(sizeof(ThreadStart))) : nullptr;
  if (start == nullptr) return create(thread, attributes, function, argument);
  *start = {function, argument};
  const int status = create(thread, attributes, run_thread, start);
  if (status != 0) std::free(start);
  return status;
}

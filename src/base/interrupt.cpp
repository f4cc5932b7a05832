#include "base/interrupt.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace culprit {
namespace {

std::atomic<int> caught_signal{0};
std::atomic<std::chrono::steady_clock::time_point> caught_at;
thread_local int shields = 0;

// timeout, and a terminal that closes, each send their signal twice: to us and to our group.
constexpr std::chrono::milliseconds echo{300};

void on_signal(int signal) {
  const auto now = std::chrono::steady_clock::now();
  if (caught_signal == 0) {
    caught_at = now;
    caught_signal = signal;
  } else if (now - caught_at.load() > echo) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    ::sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void throw_if_interrupted() {
  if (const int signal = caught_signal; signal != 0 && shields == 0) throw Interrupted(signal);
}

InterruptShield::InterruptShield() { ++shields; }

InterruptShield::~InterruptShield() { --shields; }

void sleep_for(Seconds duration) {
  const Stopwatch slept;
  while (throw_if_interrupted(), slept.elapsed() < duration) {
    std::this_thread::sleep_for(std::min<Seconds>(duration - slept.elapsed(), interrupt_latency));
  }
}

}  // namespace culprit

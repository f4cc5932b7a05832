#include "base/interrupt.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace culprit {
namespace {

std::atomic<int> caught_signal{0};
thread_local int shields = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    ::sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);
  }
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

#pragma once

#include <exception>

#include "base/duration.hpp"

namespace culprit {

// Thrown out of any wait once the program was asked to stop, so that it unwinds and cleans up.
// It is no Error: code that recovers from errors must let it pass.
class Interrupted : public std::exception {
 public:
  explicit Interrupted(int signal) : signal_(signal) {}

  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
  [[nodiscard]] int signal() const { return signal_; }

 private:
  int signal_;
};

// From now on the first SIGINT, SIGTERM or SIGHUP asks the program to stop, and a second one ends it.
// A signal that the program was started to ignore, as by nohup, stays ignored. A pipe whose reader has gone
// no longer ends the program: writing to it fails.
void catch_interrupts();

void throw_if_interrupted();

// While it lives, this thread's waits are not interrupted, so that a clean-up can run to its end.
class InterruptShield {
 public:
  InterruptShield();
  InterruptShield(const InterruptShield&) = delete;
  InterruptShield& operator=(const InterruptShield&) = delete;
  ~InterruptShield();
};

// How long a wait may go without calling throw_if_interrupted().
inline constexpr std::chrono::milliseconds interrupt_latency{100};

// Sleeps, or throws Interrupted.
void sleep_for(Seconds duration);

}  // namespace culprit

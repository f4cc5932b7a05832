#pragma once

#include <array>
#include <fstream>
#include <optional>
#include <stop_token>

#include <sys/types.h>

#include "base/descriptor.hpp"
#include "process/process.hpp"
#include "process/supervisor.hpp"

namespace culprit::process {

// A started command. Its whole tree of processes ends with the object.
class Child {
 public:
  Child(Command command, Leftovers leftovers);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Takes output until the command exits or passes a limit.
  [[nodiscard]] Result wait(const std::stop_token& cancel);

  // Takes the output of what the command left running, until told to stop.
  void attend_leftovers(const std::stop_token& cancel);

 private:
  // Waits up to `patience` for output, or for the exit if `watch_exit`. Says whether the exit came.
  bool poll(Seconds patience, bool watch_exit);
  bool take_output(std::size_t stream);
  [[nodiscard]] std::optional<Ending> passed_limit(const std::stop_token& cancel) const;

  Command command_;
  Descriptor lifeline_;
  std::array<Descriptor, 2> outputs_;
  std::ofstream log_;
  std::size_t output_size_ = 0;
  Result result_;
  Stopwatch clock_;
  pid_t supervisor_ = 0;
};

}  // namespace culprit::process

#pragma once

#include <sys/types.h>

#include "process/process.hpp"
#include "process/supervisor.hpp"

namespace culprit::process {

// The descriptors that a new process gets.
struct Streams {
  int in;
  int out;
  int err;
  int lifeline;
};

// Starts the command under a supervisor, and returns the supervisor for the caller to wait for.
[[nodiscard]] pid_t spawn(const Command& command, Streams streams, Leftovers leftovers);

}  // namespace culprit::process

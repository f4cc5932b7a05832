#pragma once

#include <cstdint>

namespace culprit::process {

// What becomes of the processes that a command leaves behind when it exits.
enum class Leftovers { end, keep };

// Sent once on the lifeline, when the command has exited.
struct ExitReport {
  int wait_status;
  std::int64_t nanoseconds;
};

// Call between fork and exec. It forks again, and returns in the process that goes on to exec. The
// other stays as the supervisor: it adopts every orphan below it, and ends them all when the far end
// of the socket `lifeline` closes, for whatever reason. That reaches what a signal to a process
// group misses: children under setsid or timeout, and a controller that died of SIGKILL. Until then
// it holds the controller's locks that outlast commands.
void supervise(int lifeline, Leftovers leftovers);

}  // namespace culprit::process

#pragma once

#include <cstdint>
#include <functional>

namespace culprit::process {

// What becomes of the processes that a command leaves behind when it exits.
enum class Leftovers { end, keep };

// Sent once on the lifeline, when the command has exited.
struct ExitReport {
  int wait_status;
  std::int64_t nanoseconds;
};

// Call in a forked process. It calls `exec` in a child that borrows its memory, and stays as the supervisor:
// it adopts every orphan below it, and ends them all when the far end of the socket `lifeline` closes, for
// whatever reason. That reaches what a signal to a process group misses: children under setsid or timeout,
// and a controller that died of SIGKILL. Until then it holds the controller's locks that outlast commands.
[[noreturn]] void supervise(int lifeline, Leftovers leftovers, const std::function<void()>& exec);

}  // namespace culprit::process

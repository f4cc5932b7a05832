// All of this runs in the forked copy of a threaded program, so it allocates nothing and takes no lock.
#include "process/supervisor.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <string_view>

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file_lock.hpp"

namespace culprit::process {
namespace {

using Clock = std::chrono::steady_clock;

// How long processes have between SIGTERM and SIGKILL, and then to die: one stuck in a driver never does.
constexpr std::chrono::seconds grace{2};
constexpr std::chrono::seconds patience{30};

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// Calls `visit` with the open folder, and the name and number of each entry that is a number.
template <typename Visit>
void each_number_in(const char* path, Visit visit) {
  const int folder = ::open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 8192> entries;
  for (ssize_t size = 0; (size = ::getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      at += entry->d_reclen;
      if (const int number = leading_number(entry->d_name)) visit(folder, entry->d_name, number);
    }
  }
  ::close(folder);
}

pid_t parent_of(int proc, const char* name) {
  std::array<char, 512> text{};
  std::strcat(std::strcpy(text.data(), name), "/stat");
  const int file = ::openat(proc, text.data(), O_RDONLY);
  const std::string_view stat(text.data(), std::max<ssize_t>(::read(file, text.data(), text.size()), 0));
  ::close(file);
  // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
  const auto parent_at = stat.rfind(')') + std::string_view(") S ").size();
  return parent_at < stat.size() ? leading_number(stat.substr(parent_at)) : 0;
}

void signal_children(int signal) {
  each_number_in("/proc", [signal](int proc, const char* name, pid_t pid) {
    if (parent_of(proc, name) == ::getpid()) ::kill(::getpgid(pid) == pid ? -pid : pid, signal);
  });
}

bool reap_all() {
  pid_t reaped = 0;
  while ((reaped = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
  }
  return reaped < 0;
}

void end_descendants() {
  if (reap_all()) return;
  signal_children(SIGTERM);
  const auto start = Clock::now();
  while (!reap_all() && Clock::now() - start < patience) {
    if (Clock::now() - start > grace) signal_children(SIGKILL);
    ::poll(nullptr, 0, 2);
  }
}

[[noreturn]] void watch(pid_t command, Clock::time_point start, int lifeline, Leftovers leftovers) {
  sigset_t all_but_child;
  ::sigfillset(&all_but_child);
  ::sigdelset(&all_but_child, SIGCHLD);
  for (pollfd hangup{.fd = lifeline, .events = POLLIN}; hangup.revents == 0;) {
    int status = 0;
    const pid_t reaped = ::waitpid(-1, &status, WNOHANG);
    if (reaped == command) {
      const ExitReport report{status, std::chrono::nanoseconds(Clock::now() - start).count()};
      if (leftovers == Leftovers::end) end_descendants();
      ::send(lifeline, &report, sizeof report, MSG_NOSIGNAL);
    } else if (reaped < 0) {
      break;
    } else if (reaped == 0) {
      ::ppoll(&hangup, 1, nullptr, &all_but_child);
    }
  }
  end_descendants();
  ::_exit(0);
}

// `pkill -9 -f culprit` must not match the process that cleans up after it.
void change_name() {
  constexpr std::string_view name = "supervisor";
  ::prctl(PR_SET_NAME, name.data());
  const int file = ::open("/proc/self/cmdline", O_RDONLY);
  std::size_t length = 0;
  std::array<char, 4096> text;
  for (ssize_t size = 0; (size = ::read(file, text.data(), text.size())) > 0;) length += size;
  ::close(file);
  if (length <= name.size()) return;
  std::memset(program_invocation_name, 0, length);
  name.copy(program_invocation_name, name.size());
}

[[noreturn]] void become_the_command(const std::function<void()>& exec) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::setpgid(0, 0);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ})
    ::signal(signal, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  exec();
  ::_exit(1);
}

// Copying the controller's memory map again would add a millisecond or more to the command's time.
pid_t start_command(const std::function<void()>& exec) {
  // Only system calls follow.
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  const pid_t command = ::vfork();
  if (command == 0) become_the_command(exec);
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  return command;
}

}  // namespace

void supervise(int lifeline, Leftovers leftovers, const std::function<void()>& exec) {
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  ::signal(SIGCHLD, [](int) {});
  ::setsid();
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  each_number_in("/proc/self/fd", [](int, const char*, int descriptor) {
    if (descriptor > STDERR_FILENO) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  });

  const auto start = Clock::now();
  const pid_t command = start_command(exec);
  if (command < 0) ::_exit(1);

  change_name();
  each_number_in("/proc/self/fd", [lifeline](int listing, const char*, int descriptor) {
    if (descriptor != lifeline && descriptor != listing && !FileLock::outlasts_commands(descriptor))
      ::close(descriptor);
  });
  watch(command, start, lifeline, leftovers);
}

}  // namespace culprit::process

#include "base/file_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace culprit {
namespace {

// Several users may share one lock file, and in /tmp the kernel refuses O_CREAT on another user's.
Descriptor open_lock_file(const std::filesystem::path& path) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t readable_by_all = 0644;
  if (Descriptor made{::open(path.c_str(), flags | O_CREAT | O_EXCL, readable_by_all)}) {
    ::fchmod(made.get(), readable_by_all);
    return made;
  }
  if (errno == EEXIST) {
    if (Descriptor found{::open(path.c_str(), flags)}) return found;
  }
  throw system_error("cannot open the lock " + path.string(), errno);
}

}  // namespace

std::optional<FileLock> FileLock::try_lock(const std::filesystem::path& path, Mode mode) {
  auto file = open_lock_file(path);
  if (::flock(file.get(), LOCK_NB | (mode == Mode::shared ? LOCK_SH : LOCK_EX)) == 0) {
    return FileLock(std::move(file));
  }
  if (errno == EWOULDBLOCK) return {};
  throw system_error("cannot lock " + path.string(), errno);
}

FileLock FileLock::lock(const std::filesystem::path& path, Mode mode, const std::function<void()>& on_wait) {
  constexpr Seconds pause{0.005};
  constexpr int tries_before_telling = 200;
  for (long tries = 0;; ++tries) {
    if (auto held = try_lock(path, mode)) return std::move(*held);
    if (tries == tries_before_telling && on_wait) on_wait();
    sleep_for(pause);
  }
}

}  // namespace culprit

#include "base/file_lock.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"

namespace culprit {
namespace {

constexpr Seconds pause{0.005};

// No other file is opened to append and yet read-only, so the descriptor itself can carry the mark.
constexpr int outlasting_flags = O_RDONLY | O_APPEND;

// Several users may share one lock file, and in /tmp the kernel refuses O_CREAT on another user's.
Descriptor open_lock_file(const std::filesystem::path& path) {
  constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
  constexpr mode_t readable_by_all = 0644;
  while (true) {
    if (Descriptor made{::open(path.c_str(), flags | O_CREAT | O_EXCL, readable_by_all)}) {
      ::fchmod(made.get(), readable_by_all);
      return made;
    }
    if (errno != EEXIST) break;
    if (Descriptor found{::open(path.c_str(), flags)}) return found;
    if (errno != ENOENT) break;
  }
  throw system_error("cannot open the lock " + path.string(), errno);
}

bool is_removed(const Descriptor& file) {
  struct stat status {};
  return ::fstat(file.get(), &status) == 0 && status.st_nlink == 0;
}

}  // namespace

std::optional<FileLock> FileLock::try_lock(const std::filesystem::path& path, Mode mode) {
  while (true) {
    auto file = open_lock_file(path);
    if (::flock(file.get(), LOCK_NB | (mode == Mode::shared ? LOCK_SH : LOCK_EX)) != 0) {
      if (errno == EWOULDBLOCK) return {};
      throw system_error("cannot lock " + path.string(), errno);
    }
    if (!is_removed(file)) return FileLock(std::move(file));
  }
}

std::optional<FileLock> FileLock::claim(const std::filesystem::path& path) {
  constexpr int most_tries = 50;
  for (int tries = 0; tries < most_tries; ++tries) {
    if (auto held = try_lock(path, Mode::exclusive)) return held;
    sleep_for(pause);
  }
  return {};
}

FileLock FileLock::lock(const std::filesystem::path& path, Mode mode, const std::function<void()>& on_wait) {
  constexpr int tries_before_telling = 600;  // longer than a killed process's commands take to end
  for (long tries = 0;; ++tries) {
    if (auto held = try_lock(path, mode)) {
      held->outlast_commands();
      return std::move(*held);
    }
    if (tries == tries_before_telling && on_wait) on_wait();
    sleep_for(pause);
  }
}

// Closing is not enough while a forked process has a copy of the descriptor.
FileLock::~FileLock() {
  if (file_) ::flock(file_.get(), LOCK_UN);
}

void FileLock::outlast_commands() const { ::fcntl(file_.get(), F_SETFL, outlasting_flags); }

bool FileLock::outlasts_commands(int descriptor) {
  return (::fcntl(descriptor, F_GETFL) & (O_ACCMODE | O_APPEND)) == outlasting_flags;
}

}  // namespace culprit

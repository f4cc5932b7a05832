#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/descriptor.hpp"

namespace culprit {

// An flock, held for the object's life. The kernel drops it when the process dies, so it never goes stale.
// Its holder may remove its file.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  [[nodiscard]] static std::optional<FileLock> try_lock(const std::filesystem::path& path, Mode mode);

  // An exclusive lock that says who is at work, or nothing if somebody else is. It waits out those who only
  // look whether it is held.
  [[nodiscard]] static std::optional<FileLock> claim(const std::filesystem::path& path);

  // Waits for the lock, and calls `on_wait` once if that takes a while. Throws Interrupted.
  // The lock outlasts commands.
  [[nodiscard]] static FileLock lock(const std::filesystem::path& path, Mode mode,
                                     const std::function<void()>& on_wait = {});

  FileLock(FileLock&&) noexcept = default;
  FileLock& operator=(FileLock&&) noexcept = default;
  ~FileLock();

  // If this process is killed, the lock is held until the commands that it was running have ended too.
  // Otherwise its successor could build into a folder that a dying compiler still writes to.
  void outlast_commands() const;

  // Whether a descriptor is that of such a lock. It is safe to call between fork and exec.
  [[nodiscard]] static bool outlasts_commands(int descriptor);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace culprit

#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/descriptor.hpp"

namespace culprit {

// An flock, held for the object's life. The kernel drops it when the process dies, so it never goes stale.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  [[nodiscard]] static std::optional<FileLock> try_lock(const std::filesystem::path& path, Mode mode);

  // Waits for the lock, and calls `on_wait` once if that takes a while. Throws Interrupted.
  [[nodiscard]] static FileLock lock(const std::filesystem::path& path, Mode mode,
                                     const std::function<void()>& on_wait = {});

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace culprit

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file_lock.hpp"

namespace culprit::lab {

// Folders that are slow to make, kept under a size limit. Threads and processes may share one cache.
// Every entry's path has the same length, since a path's length can move a program's timings.
class Cache {
 public:
  // A folder that is not removed while any copy of this lives.
  struct Entry {
    std::filesystem::path folder;
    std::shared_ptr<FileLock> pin;
  };

  // Fills an empty folder, and says whether that worked.
  using Maker = std::function<bool(const std::filesystem::path&)>;

  Cache(std::filesystem::path folder, std::uintmax_t limit_bytes);

  // A key is a hash_of() all that makes its entry. Says for each whether the entry is there.
  [[nodiscard]] std::vector<bool> contains(const std::vector<std::string>& keys) const;

  // The entry, made first if it is missing or was left half-made. Nothing if `make` fails.
  [[nodiscard]] std::optional<Entry> obtain(const std::string& key, const Maker& make) const;

  // Of the entries that nobody holds, removes the unfinished ones, then the least recently used until the
  // rest fit.
  void trim() const;

 private:
  [[nodiscard]] std::filesystem::path place_of(const std::string& key) const;
  [[nodiscard]] FileLock lock_index() const;

  std::filesystem::path folder_;
  std::uintmax_t limit_bytes_;
};

}  // namespace culprit::lab

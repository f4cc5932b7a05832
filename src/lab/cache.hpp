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
  // A folder that is neither removed nor reused while any copy of this lives.
  struct Entry {
    std::filesystem::path folder;
    std::shared_ptr<FileLock> pin;
  };

  // What an entry is. Its key is a hash_of() all that makes it.
  struct Label {
    std::string key;
    std::string commit;   // empty unless it is a build
    std::string lineage;  // not empty if builds of the same lineage may take its folder over
  };

  struct Stock {
    Label label;  // empty if it is unfinished
    std::uintmax_t bytes = 0;
    std::filesystem::file_time_type used;
    std::filesystem::path place;
  };

  // What a folder holds when its making starts.
  enum class Start { nothing, donors_files, unfinished_work };

  // Fills a folder, and says whether that worked.
  using Maker = std::function<bool(const std::filesystem::path&, Start)>;

  Cache(std::filesystem::path folder, std::uintmax_t limit_bytes);

  // The least recently used first.
  [[nodiscard]] std::vector<Stock> list() const;

  // The entry, made first unless it is there and whole. Nothing if `make` fails. A missing entry takes over
  // the folder of the first of `donors`, a list of keys, that nobody holds.
  [[nodiscard]] std::optional<Entry> obtain(const Label& label, const std::vector<std::string>& donors,
                                            const Maker& make) const;

  // The same, for an entry that is always made in an empty folder, and is made unless `fill` throws.
  [[nodiscard]] Entry obtain(const std::string& key,
                             const std::function<void(const std::filesystem::path&)>& fill) const;

  // Of the entries that nobody holds, removes the unfinished ones, then the least recently used until the
  // rest fit. Returns those that it removed.
  std::vector<Stock> trim() const;

 private:
  [[nodiscard]] std::filesystem::path link_of(const std::string& key) const;
  [[nodiscard]] FileLock lock_index() const;
  [[nodiscard]] Start find_place(const std::string& key, const std::vector<std::string>& donors) const;

  std::filesystem::path folder_;
  std::uintmax_t limit_bytes_;
};

}  // namespace culprit::lab

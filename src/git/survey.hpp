#pragma once

// A commit's files, and what lies in their places on the disk. Private to this layer.

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include <sys/stat.h>

#include "base/descriptor.hpp"
#include "git/handles.hpp"

namespace culprit::git {

using Status = struct stat;

// Of a link itself, and not of what it points to.
[[nodiscard]] std::optional<Status> status_of(const Descriptor& folder, const char* path);

// Whether it is the kind of file that git's mode stands for.
[[nodiscard]] bool has_mode(const Status& status, std::uint32_t mode);

// What changes whenever a file does, as far as the index records it.
struct Stamp {
  explicit Stamp(const Status& status);
  explicit Stamp(const git_index_entry& entry);
  bool operator==(const Stamp&) const = default;

  std::int64_t modified_ns;
  std::int64_t changed_ns;
  std::uint32_t size;
};

void record(const Status& status, git_index_entry& entry);

struct TreeFile {
  std::string path;  // not yet known to stay inside the checkout
  git_oid id;
  std::uint32_t mode;
  std::optional<Stamp> found;  // of the file in its place, if that is of its kind
};

// In the index's order. A submodule counts as a file.
[[nodiscard]] std::vector<TreeFile> files_of(git_repository& repository, const git_oid& commit);

// Fills in each file's `found`, on the spare cores. This is the largest part of moving a checkout.
class Survey {
 public:
  Survey(std::span<TreeFile> files, const Descriptor& root);

  // Helps with what is left, and waits for the end.
  void finish();

 private:
  void work();

  std::span<TreeFile> files_;
  const Descriptor& root_;
  std::atomic<std::size_t> next_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace culprit::git

// Each entry's place holds its content in "made", a "pin" that users lock shared, a "making" that its maker
// locks alone, and, once it is whole, "ready": its size, and the boot in which it can be trusted.
#include "lab/cache.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <tuple>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>

#include "base/descriptor.hpp"
#include "base/duration.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t name_length = 16;
constexpr std::string_view any_boot = "any";

// A power cut can keep "ready" and lose the files written before it. What took this long to make is worth
// flushing to the disk; the rest is made again after a reboot.
constexpr Seconds worth_flushing{2};

const std::string& this_boot() {
  static const std::string id = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    return "boot-" + boot;
  }();
  return id;
}

std::optional<std::uintmax_t> size_if_ready(const fs::path& place) {
  std::uintmax_t bytes = 0;
  std::string boot;
  std::ifstream(place / "ready") >> bytes >> boot;
  if ((boot != any_boot && boot != this_boot()) || !fs::exists(place / "made")) return {};
  return bytes;
}

std::uintmax_t size_of(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& file :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (!file.is_symlink() && file.is_regular_file()) bytes += file.file_size();
  }
  return bytes;
}

void mark_ready(const fs::path& place, Seconds making) {
  const Descriptor disk(::open(place.c_str(), O_RDONLY | O_CLOEXEC));
  const bool flushed = making > worth_flushing && ::syncfs(disk.get()) == 0;
  write_file(place / "ready", fmt::format("{} {}\n", size_of(place), flushed ? any_boot : this_boot()));
}

}  // namespace

Cache::Cache(fs::path folder, std::uintmax_t limit_bytes)
    : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

std::vector<bool> Cache::contains(const std::vector<std::string>& keys) const {
  make_folders(folder_);
  std::set<std::string> ready;
  for (const auto& place : fs::directory_iterator(folder_)) {
    if (size_if_ready(place)) ready.insert(place.path().filename());
  }
  std::vector<bool> found;
  for (const auto& key : keys) found.push_back(ready.contains(key.substr(0, name_length)));
  return found;
}

std::optional<Cache::Entry> Cache::obtain(const std::string& key, const Maker& make) const {
  const auto place = place_of(key);
  Entry entry{place / "made"};
  {
    const auto index = lock_index();
    make_folders(place);
    entry.pin = std::make_shared<FileLock>(FileLock::lock(place / "pin", FileLock::Mode::shared));
  }
  const auto making = FileLock::lock(place / "making", FileLock::Mode::exclusive);
  if (size_if_ready(place)) {
    fs::last_write_time(place / "ready", fs::file_time_type::clock::now());
    return entry;
  }
  fs::remove(place / "ready");
  remove_folder(entry.folder);
  make_folders(entry.folder);
  const Stopwatch clock;
  if (!make(entry.folder)) return {};
  mark_ready(place, clock.elapsed());
  return entry;
}

void Cache::trim() const {
  const auto index = lock_index();
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::uintmax_t total = 0;
  for (const auto& place : fs::directory_iterator(folder_)) {
    if (!place.is_directory()) continue;
    const auto size = size_if_ready(place);
    const auto used = size ? fs::last_write_time(place.path() / "ready") : fs::file_time_type::min();
    entries.emplace_back(used, size.value_or(0), place);
    total += size.value_or(0);
  }
  std::ranges::sort(entries);
  for (const auto& [used, size, place] : entries) {
    if (total <= limit_bytes_ && used != fs::file_time_type::min()) break;
    if (const auto unused = FileLock::try_lock(place / "pin", FileLock::Mode::exclusive)) {
      fs::remove(place / "ready");
      remove_folder(place);
      total -= size;
    }
  }
}

fs::path Cache::place_of(const std::string& key) const { return folder_ / key.substr(0, name_length); }

FileLock Cache::lock_index() const {
  make_folders(folder_);
  return FileLock::lock(folder_ / "lock", FileLock::Mode::exclusive);
}

}  // namespace culprit::lab

// keys/KEY links to an entry's place. A place holds the content in "made", a "pin" that users lock shared, a
// "making" that its maker locks alone, and, once the content is whole, "ready", which describes it.
#include "lab/cache.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>

#include "base/descriptor.hpp"
#include "base/duration.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view any_boot = "any";

// A power cut can keep "ready" and lose the files written before it. What took this long to make is worth
// flushing to the disk; the rest is trusted only until a reboot.
constexpr Seconds worth_flushing{2};

const std::string& this_boot() {
  static const std::string id = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    return "boot-" + boot;
  }();
  return id;
}

Cache::Stock stock_at(const fs::path& place) {
  Cache::Stock stock{.place = place};
  std::string boot;
  std::ifstream(place / "ready") >> boot >> stock.bytes >> stock.label.key >> stock.label.commit >>
      stock.label.lineage;
  std::error_code vanished;
  stock.used = fs::last_write_time(place / "ready", vanished);
  if ((boot == any_boot || boot == this_boot()) && fs::exists(place / "made")) return stock;
  return {.used = fs::file_time_type::min(), .place = place};
}

void mark_ready(const fs::path& place, const Cache::Label& label, Seconds making) {
  const Descriptor disk(::open(place.c_str(), O_RDONLY | O_CLOEXEC));
  const bool flushed = making > worth_flushing && ::syncfs(disk.get()) == 0;
  write_file(place / "ready", fmt::format("{} {} {} {} {}\n", flushed ? any_boot : this_boot(),
                                          folder_size(place), label.key, label.commit, label.lineage));
}

bool is_held(const fs::path& place) { return !FileLock::try_lock(place / "pin", FileLock::Mode::exclusive); }

}  // namespace

Cache::Cache(fs::path folder, std::uintmax_t limit_bytes)
    : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

std::vector<Cache::Stock> Cache::list() const {
  std::vector<Stock> all;
  std::error_code missing;
  for (const auto& place : fs::directory_iterator(folder_, missing)) {
    if (place.is_directory() && place.path().filename() != "keys") all.push_back(stock_at(place));
  }
  std::ranges::sort(all, {}, &Stock::used);
  return all;
}

std::optional<Cache::Entry> Cache::obtain(const Label& label, const std::vector<std::string>& donors,
                                          const Maker& make) const {
  std::optional index = lock_index();
  const auto start = find_place(label.key, donors);
  const auto place = folder_ / fs::read_symlink(link_of(label.key)).filename();
  Entry entry{place / "made",
              std::make_shared<FileLock>(FileLock::lock(place / "pin", FileLock::Mode::shared))};
  // Whoever chose the place makes it first, for only they know what it holds.
  auto making = FileLock::try_lock(place / "making", FileLock::Mode::exclusive);
  index.reset();
  if (!making) making = FileLock::lock(place / "making", FileLock::Mode::exclusive);
  making->outlast_commands();

  if (stock_at(place).label.key == label.key) {
    fs::last_write_time(place / "ready", fs::file_time_type::clock::now());
    return entry;
  }
  fs::remove(place / "ready");
  make_folders(entry.folder);
  const Stopwatch clock;
  if (!make(entry.folder, start)) return {};
  mark_ready(place, label, clock.elapsed());
  return entry;
}

Cache::Entry Cache::obtain(const std::string& key, const std::function<void(const fs::path&)>& fill) const {
  const auto afresh = [&](const fs::path& folder, Start) {
    remove_folder(folder);
    make_folders(folder);
    fill(folder);
    return true;
  };
  return obtain({key}, {}, afresh).value();
}

Cache::Start Cache::find_place(const std::string& key, const std::vector<std::string>& donors) const {
  const auto link = link_of(key);
  if (fs::exists(link)) return Start::unfinished_work;
  fs::remove(link);
  for (const auto& donor : donors) {
    if (stock_at(link_of(donor)).label.key != donor || is_held(link_of(donor))) continue;
    fs::remove(link_of(donor) / "ready");
    fs::rename(link_of(donor), link);
    return Start::donors_files;
  }
  auto place = (folder_ / "XXXXXX").string();
  if (::mkdtemp(place.data()) == nullptr)
    throw system_error("cannot make a folder in " + folder_.string(), errno);
  fs::permissions(place, fs::status(folder_).permissions());
  fs::create_symlink(".." / fs::path(place).filename(), link);
  return Start::nothing;
}

std::vector<Cache::Stock> Cache::trim() const {
  const auto index = lock_index();
  const auto all = list();
  std::uintmax_t total = 0;
  for (const auto& stock : all) total += stock.bytes;
  std::vector<Stock> removed;
  for (const auto& stock : all) {
    if (total <= limit_bytes_ && !stock.label.key.empty()) break;
    // Its maker may have finished it, and let go, since it was listed.
    if (is_held(stock.place) || stock_at(stock.place).used != stock.used) continue;
    fs::remove(stock.place / "ready");
    remove_folder(stock.place);
    total -= stock.bytes;
    removed.push_back(stock);
  }
  if (removed.empty()) return removed;
  for (const auto& link : fs::directory_iterator(folder_ / "keys")) {
    if (!fs::exists(link.path())) fs::remove(link);
  }
  return removed;
}

fs::path Cache::link_of(const std::string& key) const { return folder_ / "keys" / key; }

FileLock Cache::lock_index() const {
  make_folders(folder_ / "keys");
  return FileLock::lock(folder_ / "lock", FileLock::Mode::exclusive);
}

}  // namespace culprit::lab

#include "lab/open_watch.hpp"

#include <array>
#include <cerrno>

#include <sys/inotify.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr auto records_variable = "CULPRIT_WATCH";

void write_paths(const fs::path& file, const OpenWatch::Paths& paths) {
  write_file(file, join({paths.begin(), paths.end()}, "\n"));
}

OpenWatch::Paths read_paths(const fs::path& file) {
  const auto text = read_file(file);
  const auto lines = split_lines(text);
  return {lines.begin(), lines.end()};
}

}  // namespace

void OpenWatch::ask(const fs::path& records, const Paths& folders, process::Environment& environment) {
  write_paths(records / "folders", folders);
  environment[records_variable] = records;
}

std::optional<OpenWatch::Paths> OpenWatch::answer(const fs::path& records) {
  if (!fs::exists(records / "opened")) return {};
  return read_paths(records / "opened");
}

OpenWatch::OpenWatch(const process::Environment& environment) {
  if (!environment.contains(records_variable)) return;
  const fs::path records = environment.at(records_variable);
  if (!fs::exists(records / "folders")) return;
  events_ = Descriptor(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  for (const auto& folder : read_paths(records / "folders")) {
    const int watch =
        ::inotify_add_watch(events_.get(), folder.c_str(), IN_OPEN | IN_CLOSE_WRITE | IN_ONLYDIR);
    if (watch >= 0) folders_[watch] = folder;
    if (watch < 0 && errno != ENOENT && errno != ENOTDIR && errno != EACCES) return;
  }
  records_ = records;
}

void OpenWatch::write_answer() const {
  if (!events_ || records_.empty()) return;
  Paths opened, written;
  alignas(inotify_event) std::array<char, 16384> bytes{};
  for (ssize_t size = 0; (size = ::read(events_.get(), bytes.data(), bytes.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(bytes.data() + at);
      at += static_cast<ssize_t>(sizeof(inotify_event) + event->len);
      if ((event->mask & IN_Q_OVERFLOW) != 0) return;
      if (event->len == 0 || (event->mask & IN_ISDIR) != 0) continue;
      ((event->mask & IN_OPEN) != 0 ? opened : written).insert(folders_.at(event->wd) / event->name);
    }
  }
  for (const auto& file : written) opened.erase(file);
  write_paths(records_ / "opened", opened);
}

}  // namespace culprit::lab

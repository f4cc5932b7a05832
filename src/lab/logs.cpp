#include "lab/logs.hpp"

#include <cerrno>
#include <map>

#include "base/error.hpp"
#include "base/files.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_logs = 200;
constexpr std::uintmax_t most_bytes = 1024 * mebibyte;

}  // namespace

Logs::Logs(fs::path folder) : folder_(std::move(folder)) { make_folders(folder_); }

void Logs::trim() const {
  std::error_code vanished;  // another job may be trimming too
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const auto& log : fs::directory_iterator(folder_))
    newest_first.emplace(log.last_write_time(vanished), log);
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (const auto& [time, log] : newest_first) {
    const auto size = fs::file_size(log, vanished);
    if (!vanished) bytes += size;
    if (++count > most_logs || bytes > most_bytes) fs::remove(log, vanished);
  }
}

bool is_disk_full(const fs::path& folder) {
  std::error_code missing;
  const auto space = fs::space(folder, missing);
  return !missing && space.available < mebibyte;
}

void throw_if_disk_full(const fs::path& log) {
  const auto said = last_lines(log, 200);
  const auto says = [&](const char* words) { return said.find(words) != std::string::npos; };
  const auto action = "a command failed (its log is " + log.string() + ")";
  if (says("No space left on device") || says("Disk quota exceeded") || is_disk_full(log.parent_path())) {
    throw system_error(action, ENOSPC);
  }
  if (says("File size limit exceeded")) throw system_error(action, EFBIG);
}

}  // namespace culprit::lab

#include "notify/outbox.hpp"

#include <fmt/chrono.h>

#include "base/error.hpp"
#include "base/file_lock.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "config/variables.hpp"
#include "db/outbox.hpp"
#include "notify/channels.hpp"
#include "process/process.hpp"

namespace culprit::notify {
namespace {

// Later notices wait behind one that fails, so that a fix does not arrive before its regression. After this
// many attempts they pass it: the receiver may be refusing that one alone.
constexpr int attempts_in_order = 3;
constexpr std::size_t longest_complaint = 300;

// "2026-03-14-0007-regression": it sorts in the order told, and is safe as a file's name.
std::string next_key(db::Database& database, const Notice& notice) {
  return fmt::format("{:%F}-{:04}-{}", fmt::gmtime(std::chrono::system_clock::to_time_t(now())),
                     db::count_notice(database), name_of(notice.event));
}

std::optional<std::string> drain(db::Database& database, const config::Config& config,
                                 const Channel& channel) {
  auto waiting = db::undelivered_notices(database);
  std::erase_if(waiting, [&](const db::Delivery& notice) { return notice.channel != channel.name; });
  long left = std::ssize(waiting);
  std::string complaint;
  for (const auto& notice : waiting) {
    try {
      channel.send(notice.payload);
    } catch (const Error& failure) {
      const auto safe =
          config::without_secrets(failure.what(), config.notify, process::current_environment());
      complaint = shorten(printable(safe), longest_complaint);
      db::mark_undelivered(database, notice.id, complaint);
      if (notice.attempts < attempts_in_order) break;
      continue;
    }
    db::mark_delivered(database, notice.id);
    --left;
  }
  if (left == 0) return {};
  return fmt::format("notify.{} failed: {}. {} will be tried again.", channel.name, complaint,
                     count_of(left, "notice"));
}

}  // namespace

void enqueue(db::Database& database, const config::Config& config, const Notice& notice) {
  const auto payload = payload_of(notice, next_key(database, notice));
  for (const auto& channel : channels_of(config)) db::add_notice(database, channel.name, payload);
}

std::vector<std::string> deliver(db::Database& database, const config::Config& config) {
  if (db::undelivered_notices(database).empty()) return {};
  const auto locks = config::state_folder(config) / "locks";
  make_folders(locks);
  const auto alone = FileLock::lock(locks / "notices", FileLock::Mode::exclusive);
  std::vector<std::string> complaints;
  for (const auto& channel : channels_of(config)) {
    if (auto complaint = drain(database, config, channel)) complaints.push_back(std::move(*complaint));
  }
  return complaints;
}

}  // namespace culprit::notify

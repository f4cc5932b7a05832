#include "watch/daemon/queue.hpp"

#include <algorithm>
#include <random>

#include "base/file_lock.hpp"
#include "engine/job.hpp"
#include "wording/json_codec.hpp"

namespace culprit::watch {

std::filesystem::path daemon_lock_file(const std::filesystem::path& state) {
  return state / "locks" / "daemon";
}

bool is_held(const std::filesystem::path& lock_file) {
  return std::filesystem::exists(lock_file) && !FileLock::try_lock(lock_file, FileLock::Mode::shared);
}

engine::Invocation with_json(engine::Invocation invocation) {
  invocation.arguments.insert(invocation.arguments.begin() + 1, "--json");
  return invocation;
}

QueuedJob add_to_queue(engine::Workspace& workspace, const std::string& kind,
                       const std::vector<std::string>& question, const engine::Invocation& invocation) {
  auto& database = workspace.database;
  const db::NewJob wanted{.kind = kind,
                          .key = engine::job_key(workspace, kind, question),
                          .request = dump(encode(with_json(invocation))),
                          .command = workspace.invocation.command(),
                          .seed = workspace.config.seed.value_or(std::random_device()()),
                          .state = db::JobState::queued};
  QueuedJob queued{.daemon_running = is_held(daemon_lock_file(workspace.state))};
  database.atomically([&] {
    const auto job = db::find_or_add_job(database, wanted);
    queued.job = job.id;
    if (job.state == db::JobState::running && is_held(engine::job_lock_file(workspace.state, job.key))) {
      queued.state = db::name_of(job.state);
      return;
    }
    db::set_job_state(database, job.id, db::JobState::queued);
    db::add_to_queue(database, {job.id, invocation.arguments, invocation.folder});
    const auto queue = db::list_queue(database);
    queued.ahead = std::ranges::find(queue, job.id, &db::QueueEntry::job) - queue.begin();
  });
  return queued;
}

std::optional<db::QueueEntry> next_in_queue(const db::Database& database,
                                            const std::filesystem::path& state) {
  for (auto& entry : db::list_queue(database)) {
    // A job's lock outlasts its running state by a moment, so the state alone does not tell.
    if (!is_held(engine::job_lock_file(state, db::find_job(database, entry.job).value().key))) return entry;
  }
  return {};
}

}  // namespace culprit::watch

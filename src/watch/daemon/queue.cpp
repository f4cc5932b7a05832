#include "watch/daemon/queue.hpp"

#include <algorithm>
#include <random>

#include "base/file_lock.hpp"
#include "db/values.hpp"
#include "engine/job.hpp"
#include "wording/json_codec.hpp"

namespace culprit::watch {
namespace {

using Queue = std::vector<QueueEntry>;

const std::string value_name = "daemon/queue";

// Without the jobs that have finished, as by being cancelled.
Queue read_queue(const db::Database& database) {
  Queue queue;
  if (const auto stored = db::find_value(database, value_name)) decode(Json::parse(*stored), queue);
  std::erase_if(queue, [&](const QueueEntry& entry) {
    const auto job = db::find_job(database, entry.job);
    return !job || db::is_finished(job->state);
  });
  return queue;
}

void write_queue(db::Database& database, const Queue& queue) {
  db::set_value(database, value_name, dump(encode(queue)));
}

bool is_worked_on(const db::Job& job, const std::filesystem::path& state) {
  return job.state == db::JobState::running && is_held(engine::job_lock_file(state, job.key));
}

}  // namespace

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
    if (is_worked_on(job, workspace.state)) {
      queued.state = db::name_of(job.state);
      return;
    }
    db::set_job_state(database, job.id, db::JobState::queued);
    auto queue = read_queue(database);
    queued.ahead = std::ranges::find(queue, job.id, &QueueEntry::job) - queue.begin();
    if (queued.ahead == std::ssize(queue)) queue.push_back({job.id, invocation});
    write_queue(database, queue);
  });
  return queued;
}

std::optional<QueueEntry> next_in_queue(const db::Database& database, const std::filesystem::path& state) {
  for (auto& entry : read_queue(database)) {
    // A job's lock outlasts its running state by a moment, so the state alone does not tell.
    if (!is_held(engine::job_lock_file(state, db::find_job(database, entry.job).value().key))) return entry;
  }
  return {};
}

void remove_from_queue(db::Database& database, db::Id job) {
  database.atomically([&] {
    auto queue = read_queue(database);
    std::erase_if(queue, [&](const QueueEntry& entry) { return entry.job == job; });
    write_queue(database, queue);
  });
}

}  // namespace culprit::watch

// The jobs that wait for the daemon.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "db/queue.hpp"
#include "engine/workspace.hpp"
#include "model/jobs.hpp"

namespace culprit::watch {

// Held for as long as a daemon runs on this state folder.
[[nodiscard]] std::filesystem::path daemon_lock_file(const std::filesystem::path& state);

// Whether some process holds the lock now.
[[nodiscard]] bool is_held(const std::filesystem::path& lock_file);

// As the daemon calls it, so that it can read the answer.
[[nodiscard]] engine::Invocation with_json(engine::Invocation invocation);

// Queues the job that a Job of this kind and question would take up. Queuing it again changes nothing.
[[nodiscard]] QueuedJob add_to_queue(engine::Workspace& workspace, const std::string& kind,
                                     const std::vector<std::string>& question,
                                     const engine::Invocation& invocation);

// The oldest unfinished job that no process is working on.
[[nodiscard]] std::optional<db::QueueEntry> next_in_queue(const db::Database& database,
                                                          const std::filesystem::path& state);

}  // namespace culprit::watch

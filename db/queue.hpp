// What the daemon has to do. A job stays in its queue until it has ended by itself, so a restart resumes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"

namespace culprit::db {

struct QueueEntry {
  Id job = 0;
  std::vector<std::string> arguments;  // Of the command that does the job, after the program's name.
  std::string folder;
};

// Changes nothing if the job is in the queue already.
void add_to_queue(Database& database, const QueueEntry& entry);

// Oldest first, and without the jobs that have finished, as by being cancelled.
[[nodiscard]] std::vector<QueueEntry> list_queue(const Database& database);

// Those that have finished go with it.
void remove_from_queue(Database& database, Id job);

// When the last scheduled night ended.
void set_last_night(Database& database, Time time);
[[nodiscard]] std::optional<Time> last_night(const Database& database);

}  // namespace culprit::db

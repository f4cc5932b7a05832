#include "db/queue.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

void add_to_queue(Database& database, const QueueEntry& entry) {
  Connection& connection = database.connection();
  connection.write([&] {
    if (connection.execute("INSERT OR IGNORE INTO queue (job_id, folder) VALUES (?, ?)", entry.job,
                           entry.folder) > 0)
      connection.replace_each("queued_arguments", entry.arguments, entry.job);
  });
}

std::vector<QueueEntry> list_queue(const Database& database) {
  Connection& connection = database.connection();
  return connection.read([&] {
    std::vector<QueueEntry> queue;
    for (const auto& [job, folder] :
         connection.select<std::pair<Id, std::string>>("SELECT job_id, folder FROM queue JOIN jobs ON id = "
                                                       "job_id WHERE finished IS NULL ORDER BY place")) {
      const auto* const arguments = "SELECT argument FROM queued_arguments WHERE job_id = ? ORDER BY place";
      queue.push_back({job, connection.select<std::string>(arguments, job), folder});
    }
    return queue;
  });
}

void remove_from_queue(Database& database, Id job) {
  database.connection().execute(
      "DELETE FROM queue WHERE job_id = ? OR (SELECT finished IS NOT NULL FROM jobs WHERE id = job_id)", job);
}

void set_last_night(Database& database, Time time) {
  database.connection().execute("UPDATE globals SET last_night = ?", time);
}

std::optional<Time> last_night(const Database& database) {
  return database.connection().find<Time>("SELECT last_night FROM globals WHERE last_night IS NOT NULL");
}

}  // namespace culprit::db

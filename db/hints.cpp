#include "db/hints.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

void set_hints(Database& database, Id job, const std::string& stage, const StageHints& hints) {
  Connection& connection = database.connection();
  connection.transact(Connection::Mode::write_unsynced, [&] {
    for (const std::string table : {"slow_code", "hints"})
      connection.execute("DELETE FROM " + table + " WHERE (job_id, stage) = (?, ?)", job, stage);
    connection.replace_each("slow_code", hints.code, job, stage);
    for (const auto& factor : hints.factors) connection.replace("hints", job, stage, factor);
  });
}

StageHints hints_of(const Database& database, Id job, const std::string& stage) {
  Connection& connection = database.connection();
  const auto factors = connection.select<std::pair<std::size_t, double>>(
      "SELECT node, factor FROM hints WHERE (job_id, stage) = (?, ?)", job, stage);
  return {
      connection.select<SlowCode>(
          "SELECT kind, name, file FROM slow_code WHERE (job_id, stage) = (?, ?) ORDER BY place", job, stage),
      {factors.begin(), factors.end()}};
}

void add_probes(Database& database, Id job, long count, double seconds) {
  Connection& connection = database.connection();
  connection.transact(Connection::Mode::write_unsynced,
                      [&] { connection.replace("probes", job, count, seconds); });
}

std::pair<long, double> probes_of(const Database& database, Id job) {
  return database.connection()
      .find<std::pair<long, double>>("SELECT total(count), total(seconds) FROM probes WHERE job_id = ?", job)
      .value();
}

}  // namespace culprit::db

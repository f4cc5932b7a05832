#include "db/build_spreads.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

void add_build_spread(Database& database, Id job, const BuildSpread& learnt) {
  Connection& connection = database.connection();
  connection.write([&] {
    connection.execute(R"(
      INSERT INTO build_spreads (job_id, workload, case_name, metric, spread) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET spread = max(spread, excluded.spread))",
                       job, learnt.workload, learnt.case_name, learnt.metric, learnt.spread);
  });
}

std::vector<BuildSpread> build_spreads_before(const Database& database, Id job) {
  Connection& connection = database.connection();
  return connection.read([&] {
    return connection
        .query(R"(
          SELECT workload, case_name, metric, spread, max(job_id) FROM build_spreads WHERE job_id < ?
          GROUP BY workload, case_name, metric)",
               job)
        .all([](const Statement& row) {
          BuildSpread learnt;
          row.read(learnt.workload, learnt.case_name, learnt.metric, learnt.spread);
          return learnt;
        });
  });
}

}  // namespace culprit::db

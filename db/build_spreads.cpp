#include "db/build_spreads.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

void add_build_spread(Database& database, Id job, const BuildSpread& learnt) {
  database.connection().execute(R"(
    INSERT INTO build_spreads (job_id, workload, case_name, metric, spread) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET spread = max(spread, excluded.spread))",
                                job, learnt);
}

std::vector<BuildSpread> build_spreads_before(const Database& database, Id job) {
  return database.connection().select<BuildSpread>(R"(
    SELECT workload, case_name, metric, spread, max(job_id) FROM build_spreads WHERE job_id < ?
    GROUP BY workload, case_name, metric)",
                                                   job);
}

}  // namespace culprit::db

#include "db/internal/views.hpp"

#include <memory>
#include <new>

#include <fmt/core.h>
#include <sqlite3.h>

#include "base/averages.hpp"
#include "db/internal/commit_order.hpp"
#include "db/internal/runs.hpp"
#include "db/internal/samples.hpp"

namespace culprit::db {
namespace {

// `case` and `commit` are keywords of SQL, hence case_name and commit_hash.
constexpr const char* views = R"sql(
CREATE TEMP TABLE slots (slot INTEGER PRIMARY KEY);
WITH RECURSIVE count(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM count WHERE n + 1 < {samples_per_part})
INSERT INTO slots SELECT n FROM count;

CREATE TEMP VIEW commits AS
SELECT hash AS commit_hash, position, datetime(time, 'unixepoch') AS date, subject, author
FROM ({ordered_commits})
-- Mixes of a commit's hunks are none of the library's.
WHERE time IS NOT NULL OR id NOT IN (
  SELECT commit_id FROM main.builds JOIN main.steps s ON s.id = step_id WHERE stage GLOB 'hunks*');

CREATE TEMP VIEW series AS
SELECT s.id AS series, t.gpu, t.cpu, s.workload, coalesce(n.new_name, s.case_name) AS case_name, s.metric,
       s.unit, s.better, s.decides
FROM main.series s JOIN main.testbeds t ON t.id = s.testbed_id
LEFT JOIN main.renames n ON n.old_name = s.case_name;

CREATE TEMP VIEW runs AS
SELECT r.id AS run, s.job_id AS job, s.id AS round, s.stage, r.phase, c.hash AS commit_hash, r.copy,
       w.name AS workload, w.hash AS workload_hash, t.gpu, t.cpu, e.toolchain, e.compilers, e.driver,
       e.details, r.status, r.seconds, r.timed_whole, datetime(s.time, 'unixepoch') AS measured, r.private,
       r.dropped, {in_history} AS in_history
FROM main.runs r JOIN main.steps s ON s.id = r.step_id JOIN main.testbeds t ON t.id = s.testbed_id
JOIN main.commits c ON c.id = r.commit_id JOIN main.workloads w ON w.id = r.workload_id
JOIN main.environments e ON e.id = r.environment_id;

-- CROSS JOIN keeps this order of the tables, in which a condition on the case is applied first.
CREATE TEMP VIEW samples AS
SELECT r.run, r.job, r.commit_hash, s.gpu, s.cpu, s.workload, s.case_name, s.metric, s.unit,
       p.part * {samples_per_part} + slot + 1 AS sample, sample_at(p.samples, slot) AS value, r.in_history
FROM series s CROSS JOIN main.readings p ON p.series_id = s.series CROSS JOIN runs r ON r.run = p.run_id
CROSS JOIN slots ON slot < length(p.samples) / 8;

CREATE TEMP VIEW readings AS
SELECT r.run, r.job, r.commit_hash, s.gpu, s.cpu, s.workload, s.case_name, s.metric, s.unit, r.toolchain,
       r.compilers, r.driver, r.workload_hash,
       (SELECT median(sample_at(q.samples, slot))
        FROM main.readings q CROSS JOIN slots ON slot < length(q.samples) / 8
        WHERE (q.series_id, q.run_id) = (p.series_id, p.run_id)) AS value,
       r.in_history
FROM series s CROSS JOIN main.readings p ON p.series_id = s.series AND p.part = 0
CROSS JOIN runs r ON r.run = p.run_id;

CREATE TEMP VIEW history AS
SELECT commit_hash, position, date, gpu, cpu, workload, case_name, metric, unit, toolchain, compilers,
       driver, workload_hash, value, low, high, runs
FROM (SELECT commit_hash, gpu, cpu, workload, case_name, metric, unit, toolchain, compilers, driver,
             workload_hash, median(value) AS value, min(value) AS low, max(value) AS high, count(*) AS runs
      FROM readings WHERE in_history GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
JOIN commits USING (commit_hash);

CREATE TEMP VIEW builds AS
SELECT s.job_id AS job, s.stage, c.hash AS commit_hash, b.toolchain, b.copy, b.ok, b.cached, b.seconds, b.log,
       datetime(s.time, 'unixepoch') AS built
FROM main.builds b JOIN main.steps s ON s.id = b.step_id JOIN main.commits c ON c.id = b.commit_id;

CREATE TEMP VIEW jobs AS
SELECT id AS job, kind, state, command, datetime(created, 'unixepoch') AS created,
       datetime(started, 'unixepoch') AS started, datetime(finished, 'unixepoch') AS finished, seconds,
       nullif(result, '') AS result
FROM main.jobs;

CREATE TEMP VIEW alerts AS
SELECT id AS alert, state, nullif(commit_hash, '') AS commit_hash, cases, job_id AS job,
       nullif(closing_commit_hash, '') AS closing_commit_hash, datetime(created, 'unixepoch') AS created,
       datetime(updated, 'unixepoch') AS updated
FROM main.alerts;
)sql";

// sample_at(part, slot): NULL beyond the part's end.
void sample_at(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const auto* const bytes = static_cast<const std::byte*>(sqlite3_value_blob(arguments[0]));
  const auto count = static_cast<std::size_t>(sqlite3_value_bytes(arguments[0])) / sizeof(double);
  const auto slot = static_cast<std::size_t>(sqlite3_value_int64(arguments[1]));
  if (slot >= count) return;
  double sample = 0;
  std::memcpy(&sample, bytes + slot * sizeof(double), sizeof(double));
  sqlite3_result_double(context, sample);
}

// SQLite keeps a zeroed pointer for each group, and always calls finish_median, which frees what it holds.
using Values = std::vector<double>;

void add_to_median(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  auto** const values = static_cast<Values**>(sqlite3_aggregate_context(context, sizeof(Values*)));
  if (values == nullptr) return sqlite3_result_error_nomem(context);
  try {
    if (*values == nullptr) *values = new Values;
    (*values)->push_back(sqlite3_value_double(arguments[0]));
  } catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
  }
}

void finish_median(sqlite3_context* context) {
  auto** const kept = static_cast<Values**>(sqlite3_aggregate_context(context, 0));
  const std::unique_ptr<Values> values(kept != nullptr ? *kept : nullptr);
  if (values && !values->empty()) sqlite3_result_double(context, median(std::move(*values)));
}

}  // namespace

void add_views(Connection& connection) {
  connection.explaining_failures([&] {
    SQLite::Database& sqlite = connection.sqlite();
    sqlite.createFunction("sample_at", 2, true, nullptr, sample_at);
    sqlite.createFunction("median", 1, true, nullptr, nullptr, add_to_median, finish_median);
    sqlite.exec("PRAGMA query_only = OFF");
    sqlite.exec(fmt::format(views, fmt::arg("samples_per_part", samples_per_part),
                            fmt::arg("ordered_commits", ordered_commits),
                            fmt::arg("in_history", in_history)));
    sqlite.exec("PRAGMA query_only = ON");
  });
}

}  // namespace culprit::db

#include "db/internal/schema.hpp"

#include <array>

namespace culprit::db {
namespace {

// docs/database.md describes it. Times are seconds since 1970, UTC.
constexpr const char* version_1 = R"sql(
CREATE TABLE testbeds (
  id INTEGER PRIMARY KEY,
  gpu TEXT NOT NULL,
  cpu TEXT NOT NULL,
  UNIQUE (gpu, cpu)
) STRICT;

CREATE TABLE environments (
  id INTEGER PRIMARY KEY,
  toolchain TEXT NOT NULL,
  compilers TEXT NOT NULL,
  driver TEXT NOT NULL,
  details TEXT NOT NULL,
  UNIQUE (toolchain, compilers, driver, details)
) STRICT;

CREATE TABLE commits (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  subject TEXT NOT NULL DEFAULT '',
  author TEXT NOT NULL DEFAULT '',
  time INTEGER,
  depth INTEGER NOT NULL DEFAULT 0,  -- Microseconds added to its time, to follow its ancestors.
  import_order INTEGER               -- Its place among the imported ones.
) STRICT;

CREATE TABLE workloads (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  hash TEXT NOT NULL,
  UNIQUE (name, hash)
) STRICT;

CREATE TABLE series (
  id INTEGER PRIMARY KEY,
  testbed_id INTEGER NOT NULL REFERENCES testbeds,
  workload TEXT NOT NULL,
  case_name TEXT NOT NULL,
  metric TEXT NOT NULL,
  unit TEXT NOT NULL,
  better TEXT NOT NULL CHECK (better IN ('lower', 'higher')),
  decides INTEGER NOT NULL,
  UNIQUE (testbed_id, workload, case_name, metric, unit)
) STRICT;

-- Applied when the history is read, so that old commits may go on reporting the old name.
CREATE TABLE renames (
  old_name TEXT PRIMARY KEY,
  new_name TEXT NOT NULL
) STRICT;

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('queued', 'running', 'interrupted', 'done', 'failed', 'cancelled')),
  command TEXT NOT NULL,
  seed INTEGER NOT NULL,
  created INTEGER NOT NULL,
  started INTEGER,
  updated INTEGER NOT NULL,
  finished INTEGER,
  seconds REAL NOT NULL DEFAULT 0,
  request TEXT NOT NULL,
  progress TEXT NOT NULL DEFAULT '',
  result TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE UNIQUE INDEX unfinished_jobs ON jobs (key) WHERE finished IS NULL;

-- A job's journal. A step is one build, or one round of runs on a testbed. An import has no job.
CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  job_id INTEGER REFERENCES jobs,
  stage TEXT NOT NULL,
  time INTEGER NOT NULL,
  testbed_id INTEGER REFERENCES testbeds
) STRICT;
CREATE INDEX steps_by_job ON steps (job_id);

CREATE TABLE builds (
  step_id INTEGER PRIMARY KEY REFERENCES steps,
  commit_id INTEGER NOT NULL REFERENCES commits,
  toolchain TEXT NOT NULL,
  copy INTEGER NOT NULL,
  ok INTEGER NOT NULL,
  cached INTEGER NOT NULL,
  seconds REAL NOT NULL,
  log TEXT NOT NULL
) STRICT;

-- The series that a run reported, in its order, as a JSON array of ids. Most runs share one. It takes the
-- place of an index of the readings by run, which would double their size.
CREATE TABLE layouts (
  id INTEGER PRIMARY KEY,
  series_ids TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  step_id INTEGER NOT NULL REFERENCES steps,
  commit_id INTEGER NOT NULL REFERENCES commits,
  environment_id INTEGER NOT NULL REFERENCES environments,
  workload_id INTEGER NOT NULL REFERENCES workloads,
  layout_id INTEGER NOT NULL REFERENCES layouts,
  copy INTEGER NOT NULL,
  phase TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('ok', 'crashed', 'timed_out')),
  seconds REAL NOT NULL,
  timed_whole INTEGER NOT NULL,
  private INTEGER NOT NULL,
  dropped INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_step ON runs (step_id);

-- Kept in the order of the key, so that one series' years lie on neighbouring pages.
CREATE TABLE readings (
  series_id INTEGER NOT NULL REFERENCES series,
  run_id INTEGER NOT NULL REFERENCES runs,
  part INTEGER NOT NULL,
  samples BLOB NOT NULL,  -- Up to 64 little-endian doubles. Further parts hold the rest.
  PRIMARY KEY (series_id, run_id, part)
) STRICT, WITHOUT ROWID;

CREATE TABLE alerts (
  id INTEGER PRIMARY KEY,
  state TEXT NOT NULL CHECK (state IN ('open', 'fixed', 'accepted', 'environment')),
  commit_hash TEXT NOT NULL,
  cases TEXT NOT NULL,
  details TEXT NOT NULL,
  job_id INTEGER REFERENCES jobs,
  closing_commit_hash TEXT NOT NULL,
  created INTEGER NOT NULL,
  updated INTEGER NOT NULL
) STRICT;

CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  channel TEXT NOT NULL,
  created INTEGER NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  last_error TEXT NOT NULL DEFAULT '',
  delivered INTEGER,
  payload TEXT NOT NULL
) STRICT;

CREATE TABLE named_values (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
)sql";

constexpr const char* version_2 = R"sql(
-- What a run's output held besides readings.
CREATE TABLE notes (
  run_id INTEGER NOT NULL REFERENCES runs,
  place INTEGER NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('failed', 'unread', 'rounded')),
  case_name TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (run_id, place)
) STRICT, WITHOUT ROWID;

-- How far apart a job saw two builds of one revision, as the logarithm of their ratio.
CREATE TABLE build_spreads (
  job_id INTEGER NOT NULL REFERENCES jobs,
  workload TEXT NOT NULL,
  case_name TEXT NOT NULL,
  metric TEXT NOT NULL,
  spread REAL NOT NULL,
  PRIMARY KEY (job_id, workload, case_name, metric)
) STRICT;
)sql";

}  // namespace

Migrations schema_migrations() {
  static constexpr std::array scripts{version_1, version_2};
  return scripts;
}

}  // namespace culprit::db

#include "db/internal/runs.hpp"

#include <fmt/format.h>

#include "db/internal/samples.hpp"

namespace culprit::db {
namespace {

// The row that has these values in these columns, which is added if there is none.
Id find_or_insert(Connection& connection, std::string_view table, std::string_view columns,
                  const auto&... values) {
  const auto marks = fmt::format("{}", fmt::join(std::string(sizeof...(values), '?'), ", "));
  const auto found = connection.find<Id>(
      fmt::format("SELECT id FROM {} WHERE ({}) = ({})", table, columns, marks), values...);
  if (found) return *found;
  return connection.insert(fmt::format("INSERT INTO {} ({}) VALUES ({})", table, columns, marks), values...);
}

Id environment_id(Connection& connection, const Environment& environment) {
  return find_or_insert(connection, "environments", "toolchain, compilers, driver, details",
                        environment.toolchain, environment.compilers, environment.driver,
                        environment.details);
}

Id workload_id(Connection& connection, const Run& run) {
  return find_or_insert(connection, "workloads", "name, hash", run.workload, run.workload_hash);
}

Id layout_id(Connection& connection, const std::vector<Id>& series) {
  return find_or_insert(connection, "layouts", "series_ids", fmt::format("[{}]", fmt::join(series, ",")));
}

// The latest reading of a series says which direction is better, and whether it decides.
Id series_id(Connection& connection, Id testbed, const std::string& workload, const Reading& reading) {
  const auto find = [&](std::string_view sql) {
    return connection.find<Id>(sql, testbed, workload, reading.case_name, reading.metric, reading.unit,
                               reading.better, reading.decides);
  };
  const auto unchanged = find(R"(
    SELECT id FROM series
    WHERE (testbed_id, workload, case_name, metric, unit, better, decides) = (?, ?, ?, ?, ?, ?, ?))");
  if (unchanged) return *unchanged;
  return find(R"(
    INSERT INTO series (testbed_id, workload, case_name, metric, unit, better, decides)
    VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET better = excluded.better, decides = excluded.decides RETURNING id)")
      .value();
}

void insert_samples(Connection& connection, Id series, Id run, std::span<const double> samples) {
  for (int part = 0; !samples.empty(); ++part) {
    const std::size_t count = std::min(samples.size(), samples_per_part);
    connection.execute("INSERT INTO readings (series_id, run_id, part, samples) VALUES (?, ?, ?, ?)", series,
                       run, part, std::as_bytes(samples.first(count)));
    samples = samples.subspan(count);
  }
}

std::vector<double> read_samples(Connection& connection, Id series, Id run) {
  std::vector<double> samples;
  auto parts = connection.query(
      "SELECT samples FROM readings WHERE (series_id, run_id) = (?, ?) ORDER BY part", series, run);
  while (parts.next()) append_samples(parts.get<std::span<const std::byte>>(), samples);
  return samples;
}

std::vector<Reading> read_readings(Connection& connection, Id run, Id layout) {
  auto rows = connection.query(R"(
    SELECT s.id, s.case_name, s.metric, s.unit, s.better, s.decides
    FROM layouts l, json_each(l.series_ids) item CROSS JOIN series s ON s.id = item.value
    WHERE l.id = ? ORDER BY item.key)",
                               layout);
  std::vector<Reading> readings;
  while (rows.next()) {
    Id series = 0;
    Reading& reading = readings.emplace_back();
    rows.read(series, reading.case_name, reading.metric, reading.unit, reading.better, reading.decides);
    reading.samples = read_samples(connection, series, run);
  }
  return readings;
}

}  // namespace

Id testbed_id(Connection& connection, const Testbed& testbed) {
  return find_or_insert(connection, "testbeds", "gpu, cpu", testbed.gpu, testbed.cpu);
}

Id commit_id(Connection& connection, const std::string& hash) {
  return find_or_insert(connection, "commits", "hash", hash);
}

Id insert_step(Connection& connection, std::optional<Id> job, const std::string& stage, Time time,
               std::optional<Id> testbed) {
  return connection.insert("INSERT INTO steps (job_id, stage, time, testbed_id) VALUES (?, ?, ?, ?)", job,
                           stage, time, testbed);
}

void insert_run(Connection& connection, Id step, Id testbed, const Run& run) {
  std::vector<Id> series;
  series.reserve(run.readings.size());
  for (const Reading& reading : run.readings) {
    series.push_back(series_id(connection, testbed, run.workload, reading));
  }
  const Id id =
      connection.insert(R"(
    INSERT INTO runs (step_id, commit_id, environment_id, workload_id, layout_id, copy, phase, status, seconds,
                      timed_whole, private)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
                        step, commit_id(connection, run.commit), environment_id(connection, run.environment),
                        workload_id(connection, run), layout_id(connection, series), run.copy, run.phase,
                        run.status, run.seconds, run.timed_whole, run.is_private);
  for (std::size_t i = 0; i < series.size(); ++i)
    insert_samples(connection, series[i], id, run.readings[i].samples);
  for (std::size_t i = 0; i < run.notes.size(); ++i) {
    const auto& [case_name, text, kind] = run.notes[i];
    if (kind != Note::Kind::remark) connection.replace("notes", id, i, kind, case_name, text);
  }
}

Run read_run(Connection& connection, Id id) {
  auto row = connection.query(R"(
    SELECT c.hash, r.private, e.toolchain, e.compilers, e.driver, e.details, r.copy, w.name, w.hash, r.phase,
           r.status, r.seconds, r.timed_whole, r.layout_id
    FROM runs r JOIN commits c ON c.id = r.commit_id JOIN environments e ON e.id = r.environment_id
    JOIN workloads w ON w.id = r.workload_id WHERE r.id = ?)",
                              id);
  if (!row.next()) throw Error("the database has no run " + std::to_string(id));
  Run run;
  Id layout = 0;
  Environment& environment = run.environment;
  row.read(run.commit, run.is_private, environment.toolchain, environment.compilers, environment.driver,
           environment.details, run.copy, run.workload, run.workload_hash, run.phase, run.status, run.seconds,
           run.timed_whole, layout);
  run.readings = read_readings(connection, id, layout);
  auto notes =
      connection.query("SELECT case_name, text, kind FROM notes WHERE run_id = ? ORDER BY place", id);
  while (notes.next()) {
    Note& note = run.notes.emplace_back();
    notes.read(note.case_name, note.text, note.kind);
  }
  return run;
}

void for_each_reading(Connection& connection, Id series,
                      const std::function<void(Id run, std::span<double> samples)>& visit) {
  auto rows = connection.query(
      "SELECT run_id, samples FROM readings WHERE series_id = ? ORDER BY run_id, part", series);
  Id run = 0;
  std::vector<double> samples;
  while (rows.next()) {
    const auto [next_run, part] = rows.get<std::pair<Id, std::span<const std::byte>>>();
    if (next_run != run && !samples.empty()) {
      visit(run, samples);
      samples.clear();
    }
    run = next_run;
    append_samples(part, samples);
  }
  if (!samples.empty()) visit(run, samples);
}

}  // namespace culprit::db

#include "db/transfer.hpp"

#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "db/commits.hpp"
#include "db/history.hpp"
#include "db/internal/commit_order.hpp"
#include "db/internal/runs.hpp"
#include "db/upkeep.hpp"

namespace culprit::db {
namespace {

using Renames = std::map<std::string, std::string>;

const std::string& present_name(const Renames& renames, const std::string& name) {
  const auto renamed = renames.find(name);
  return renamed == renames.end() ? name : renamed->second;
}

// Empties the readings of the batch that a series holds already, and returns how many samples they had.
std::size_t clear_known_readings(const Database& database, Batch& batch) {
  using Text = std::string_view;
  using SeriesKey = std::tuple<Text, Text, Text, Text, Text, Text>;
  const Renames renames = list_renames(database);
  std::map<SeriesKey, std::vector<std::pair<Text, Reading*>>> offered;
  for (auto& [testbed, measured, run] : batch.runs) {
    for (Reading& reading : run.readings) {
      offered[{present_name(renames, reading.case_name), reading.metric, reading.unit, run.workload,
               testbed.gpu, testbed.cpu}]
          .emplace_back(run.commit, &reading);
    }
  }

  Connection& connection = database.connection();
  std::size_t known = 0;
  for (const Series& series : list_series(database)) {
    const auto readings = offered.find({series.case_name, series.metric, series.unit, series.workload,
                                        series.testbed.gpu, series.testbed.cpu});
    if (readings == offered.end()) continue;
    // A multiset, as two runs of a commit may well give the same exact count.
    std::multiset<std::pair<std::string, std::vector<double>>> stored;
    for (const Id id : series.ids) {
      for_each_reading(connection, id, [&](Id run, std::span<double> samples) {
        const auto commit = connection.find<std::string>(
            "SELECT hash FROM runs r JOIN commits c ON c.id = r.commit_id WHERE r.id = ?", run);
        stored.emplace(commit.value(), std::vector(samples.begin(), samples.end()));
      });
    }
    for (const auto& [commit, reading] : readings->second) {
      if (!stored.extract({std::string(commit), reading->samples})) continue;
      known += reading->samples.size();
      reading->samples.clear();
    }
  }
  return known;
}

// Both lists keep their own order. Where that leaves a choice the dates decide, or else the new come last.
std::vector<const Commit*> interleave(const std::vector<Commit>& old, const std::vector<Commit>& offered) {
  std::unordered_map<std::string_view, std::size_t> old_indexes;
  for (std::size_t i = 0; i < old.size(); ++i) old_indexes[old[i].hash] = i;
  // limits[i] is the first old commit that offered[i] must not come after.
  std::vector<std::size_t> limits(offered.size() + 1, old.size());
  for (std::size_t i = offered.size(); i-- > 0;) {
    const auto known = old_indexes.find(offered[i].hash);
    limits[i] = known == old_indexes.end() ? limits[i + 1] : known->second;
  }

  std::vector<const Commit*> merged;
  std::size_t next = 0;
  for (std::size_t i = 0; i < offered.size(); ++i) {
    const Commit& commit = offered[i];
    if (old_indexes.contains(commit.hash)) {
      while (next <= limits[i]) merged.push_back(&old[next++]);
    } else {
      while (next < limits[i] && (!commit.time || old[next].time <= commit.time))
        merged.push_back(&old[next++]);
      merged.push_back(&commit);
    }
  }
  while (next < old.size()) merged.push_back(&old[next++]);
  return merged;
}

// What a repository said of a commit is worth more than what a file says.
void add_commits(Connection& connection, const std::vector<Commit>& commits) {
  const auto old = connection.select<Commit>(
      "SELECT hash, subject, author, time, depth FROM commits WHERE import_order ORDER BY import_order");
  for (const Commit& commit : commits) {
    connection.execute(R"(
      INSERT INTO commits (hash, subject, author, time) VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET subject = iif(subject = '', ?2, subject), author = iif(author = '', ?3, author),
                                time = coalesce(time, ?4))",
                       commit.hash, commit.subject, commit.author, commit.time);
  }
  Id order = 0;
  for (const Commit* commit : interleave(old, commits)) {
    connection.execute("UPDATE commits SET import_order = ? WHERE hash = ?", ++order, commit->hash);
  }
}

}  // namespace

Imported import_batch(Database& database, Batch batch) {
  Connection& connection = database.connection();
  return connection.write([&] {
    Imported imported{.known = clear_known_readings(database, batch)};
    for (LooseRun& loose : batch.runs) {
      std::erase_if(loose.run.readings, [](const Reading& reading) { return reading.samples.empty(); });
      for (const Reading& reading : loose.run.readings) imported.added += reading.samples.size();
    }
    if (imported.added == 0) return imported;

    add_commits(connection, batch.commits);
    for (const auto& [testbed, measured, run] : batch.runs) {
      if (run.readings.empty()) continue;
      const Id machine = testbed_id(connection, testbed);
      insert_run(connection, insert_step(connection, std::nullopt, "import", measured, machine), machine,
                 run);
    }
    return imported;
  });
}

void for_each_run(const Database& database, const std::function<bool(const Commit&)>& wanted,
                  const std::function<void(const Commit&, LooseRun&)>& visit) {
  Connection& connection = database.connection();
  connection.read([&] {
    const Renames renames = list_renames(database);
    auto rows = connection.query("SELECT r.id, c.hash, t.gpu, t.cpu, s.time FROM runs r JOIN (" +
                                 ordered_commits +
                                 R"() c ON c.id = r.commit_id
      JOIN steps s ON s.id = r.step_id JOIN testbeds t ON t.id = s.testbed_id
      WHERE )" + in_history + " ORDER BY c.position, r.id");
    while (rows.next()) {
      Id id = 0;
      std::string hash;
      LooseRun loose;
      rows.read(id, hash, loose.testbed.gpu, loose.testbed.cpu, loose.measured);
      const Commit commit = find_commit(database, hash).value();
      if (!wanted(commit)) continue;
      loose.run = read_run(connection, id);
      for (Reading& reading : loose.run.readings)
        reading.case_name = present_name(renames, reading.case_name);
      visit(commit, loose);
    }
  });
}

}  // namespace culprit::db

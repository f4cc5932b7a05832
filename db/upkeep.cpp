#include "db/upkeep.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include "db/internal/open.hpp"

namespace culprit::db {
namespace {

namespace fs = std::filesystem;

void write_checked_copy(Connection& original, const fs::path& file, const fs::path& partial) {
  Connection copy(file, partial.string(), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  original.read([&] {
    copy.explaining_failures([&] {
      SQLite::Backup(copy.sqlite(), original.sqlite()).executeStep();
      // So that the backup is one file, whoever opens it.
      copy.sqlite().exec("PRAGMA journal_mode = DELETE");
    });
    // Damage in the copy is the original's.
    const std::string verdict = copy.find<std::string>("PRAGMA integrity_check(1)").value();
    if (verdict != "ok")
      throw explain_failure(original.file(), SQLITE_CORRUPT, "it fails its integrity check");
  });
}

}  // namespace

void rename_case(Database& database, const std::string& old_name, const std::string& new_name) {
  Connection& connection = database.connection();
  connection.write([&] {
    // No new name is also an old one, so that reading needs one look-up.
    connection.execute("DELETE FROM renames WHERE old_name = ?", new_name);
    if (old_name == new_name) return;
    connection.execute("UPDATE renames SET new_name = ?2 WHERE new_name = ?1", old_name, new_name);
    connection.execute("REPLACE INTO renames (old_name, new_name) VALUES (?, ?)", old_name, new_name);
  });
}

std::map<std::string, std::string> list_renames(const Database& database) {
  const auto rows = database.connection().select<std::pair<std::string, std::string>>(
      "SELECT old_name, new_name FROM renames");
  return {rows.begin(), rows.end()};
}

int set_dropped(Database& database, const RunFilter& filter, bool dropped) {
  return database.connection().execute(R"(
    UPDATE runs SET dropped = ?1 FROM steps s, commits c, workloads w
    WHERE (s.id, c.id, w.id) = (step_id, commit_id, workload_id) AND dropped != ?1
      AND (?2 IS NULL OR runs.id = ?2) AND (?3 IS NULL OR s.job_id = ?3) AND (?4 IS NULL OR c.hash = ?4)
      AND (?5 IS NULL OR w.name = ?5) AND (?6 IS NULL OR s.time >= ?6) AND (?7 IS NULL OR s.time <= ?7))",
                                       dropped, filter.run, filter.job, filter.commit, filter.workload,
                                       filter.measured_since, filter.measured_until);
}

void back_up(const Database& database, const fs::path& file) {
  Connection& original = database.connection();
  std::error_code failure;
  if (fs::equivalent(file, original.file(), failure) || has_log(file)) {
    throw Error(fmt::format("{} is a database that is in use", file.string()),
                "give the backup another name");
  }
  const fs::path partial = fmt::format("{}.partial-{}", fs::absolute(file).string(), ::getpid());
  try {
    if (::access(partial.parent_path().c_str(), W_OK) != 0) {
      throw Error(fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)),
                  "choose a folder that exists and that you may write to");
    }
    write_checked_copy(original, file, partial);
    fs::rename(partial, file, failure);
    if (failure) throw Error(fmt::format("cannot write {}: {}", file.string(), failure.message()));
  } catch (...) {
    fs::remove(partial, failure);
    throw;
  }
}

}  // namespace culprit::db

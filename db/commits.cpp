#include "db/commits.hpp"

#include "db/internal/commit_order.hpp"
#include "db/internal/connection.hpp"

namespace culprit::db {

Place place_of(const Commit& commit) {
  return commit.time ? *commit.time + Place::duration(commit.depth) : Place::max();
}

void describe_commits(Database& database, std::span<const Commit> commits) {
  Connection& connection = database.connection();
  connection.transact(Connection::Mode::write_unsynced, [&] {
    for (const Commit& commit : commits) {
      connection.execute(R"(
        INSERT INTO commits (hash, subject, author, time, depth) VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET subject = ?2, author = ?3, time = ?4, depth = ?5)",
                         commit);
    }
  });
}

std::optional<Commit> find_commit(const Database& database, const std::string& hash) {
  return database.connection().find<Commit>(
      "SELECT hash, subject, author, time, depth FROM commits WHERE hash = ?", hash);
}

std::vector<Commit> list_commits(const Database& database) {
  return database.connection().select<Commit>("SELECT hash, subject, author, time, depth FROM (" +
                                              ordered_commits + ") ORDER BY position");
}

void set_diff(Database& database, const std::string& commit, const Diff& diff) {
  database.connection().replace("diffs", commit, diff);
}

Diff diff_of(const Database& database, const std::string& commit) {
  return database.connection()
      .find<Diff>(
          "SELECT text, coalesce(d.forge, g.forge) FROM globals g LEFT JOIN diffs d ON commit_hash = ?",
          commit)
      .value();
}

void set_forge(Database& database, const std::string& forge) {
  if (forge != forge_of(database)) database.connection().execute("UPDATE globals SET forge = ?", forge);
}

std::string forge_of(const Database& database) {
  return database.connection().find<std::string>("SELECT forge FROM globals").value();
}

}  // namespace culprit::db

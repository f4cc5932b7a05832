#include "db/commits.hpp"

#include "db/internal/commit_order.hpp"
#include "db/internal/connection.hpp"

namespace culprit::db {
namespace {

const std::string select_commits = "SELECT hash, subject, author, time, depth FROM ";

Commit read_commit(const Statement& row) {
  Commit commit;
  row.read(commit.hash, commit.subject, commit.author, commit.time, commit.depth);
  return commit;
}

}  // namespace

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
                         commit.hash, commit.subject, commit.author, commit.time, commit.depth);
    }
  });
}

std::optional<Commit> find_commit(const Database& database, const std::string& hash) {
  Connection& connection = database.connection();
  return connection.read(
      [&] { return connection.query(select_commits + "commits WHERE hash = ?", hash).first(read_commit); });
}

std::vector<Commit> list_commits(const Database& database) {
  Connection& connection = database.connection();
  return connection.read([&] {
    return connection.query(select_commits + "(" + ordered_commits + ") ORDER BY position").all(read_commit);
  });
}

}  // namespace culprit::db

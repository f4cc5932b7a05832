#include "db/outbox.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

Id add_notice(Database& database, const std::string& channel, const std::string& payload) {
  Connection& connection = database.connection();
  return connection.write([&] {
    return connection.insert("INSERT INTO notices (channel, payload, created) VALUES (?, ?, ?)", channel,
                             payload, now());
  });
}

std::vector<Notice> undelivered_notices(const Database& database) {
  Connection& connection = database.connection();
  return connection.read([&] {
    return connection
        .query(
            "SELECT id, channel, payload, created, attempts, last_error FROM notices "
            "WHERE delivered IS NULL ORDER BY id")
        .all([](const Statement& row) {
          Notice notice;
          row.read(notice.id, notice.channel, notice.payload, notice.created, notice.attempts,
                   notice.last_error);
          return notice;
        });
  });
}

void mark_delivered(Database& database, Id notice) {
  Connection& connection = database.connection();
  connection.write([&] {
    connection.execute("UPDATE notices SET attempts = attempts + 1, delivered = ? WHERE id = ?", now(),
                       notice);
  });
}

void mark_undelivered(Database& database, Id notice, const std::string& error) {
  Connection& connection = database.connection();
  connection.write([&] {
    connection.execute("UPDATE notices SET attempts = attempts + 1, last_error = ? WHERE id = ?", error,
                       notice);
  });
}

}  // namespace culprit::db

#include "db/alerts.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

template <>
inline constexpr std::array<std::string_view, 4> stored_names<AlertState>{"open", "fixed", "accepted",
                                                                          "environment"};

namespace {

const std::string select_alerts =
    "SELECT id, state, commit_hash, cases, details, job_id, closing_commit_hash, created, updated FROM "
    "alerts ";

Alert read_alert(const Statement& row) {
  Alert alert;
  row.read(alert.id, alert.state, alert.commit, alert.cases, alert.details, alert.job, alert.closing_commit,
           alert.created, alert.updated);
  return alert;
}

}  // namespace

std::string_view name_of(AlertState state) {
  return stored_names<AlertState>.at(static_cast<std::size_t>(state));
}

Id add_alert(Database& database, const Alert& alert) {
  Connection& connection = database.connection();
  return connection.write([&] {
    return connection.insert(R"(
      INSERT INTO alerts (state, commit_hash, cases, details, job_id, closing_commit_hash, created, updated)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?))",
                             alert.state, alert.commit, alert.cases, alert.details, alert.job,
                             alert.closing_commit, alert.created, alert.updated);
  });
}

void update_alert(Database& database, const Alert& alert) {
  Connection& connection = database.connection();
  connection.write([&] {
    const int changed = connection.execute(R"(
      UPDATE alerts SET (state, commit_hash, cases, details, job_id, closing_commit_hash, updated) =
                        (?, ?, ?, ?, ?, ?, ?)
      WHERE id = ?)",
                                           alert.state, alert.commit, alert.cases, alert.details, alert.job,
                                           alert.closing_commit, now(), alert.id);
    if (changed == 0)
      throw Error("there is no alert " + std::to_string(alert.id), "culprit alerts lists them");
  });
}

std::optional<Alert> find_alert(const Database& database, Id id) {
  Connection& connection = database.connection();
  return connection.read(
      [&] { return connection.query(select_alerts + "WHERE id = ?", id).first(read_alert); });
}

std::vector<Alert> list_alerts(const Database& database, std::optional<AlertState> state) {
  Connection& connection = database.connection();
  return connection.read([&] {
    return connection.query(select_alerts + "WHERE state = coalesce(?, state) ORDER BY id", state)
        .all(read_alert);
  });
}

}  // namespace culprit::db

#include "watch/nightly/alerts.hpp"

#include <fmt/chrono.h>

#include "base/error.hpp"
#include "db/alerts.hpp"
#include "wording/json_codec.hpp"

namespace culprit::watch {
namespace {

static_assert(int(db::AlertState::fixed) == int(AlertState::fixed) &&
              int(db::AlertState::accepted) == int(AlertState::accepted) &&
              int(db::AlertState::environment) == int(AlertState::environment));

std::string date_of(Time time) {
  return fmt::format("{:%F}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

TrackedAlert read(const db::Alert& row) {
  TrackedAlert tracked;
  decode(Json::parse(row.details), tracked);
  auto& alert = tracked.alert;
  decode(Json::parse(row.cases), alert.cases);
  alert.id = row.id;
  alert.state = static_cast<AlertState>(row.state);
  alert.job = row.job.value_or(0);
  alert.opened = date_of(row.created);
  if (!row.commit.empty()) alert.commit = row.commit;
  if (!row.closing_commit.empty()) alert.fixed_by = row.closing_commit;
  return tracked;
}

db::Alert row_of(const TrackedAlert& tracked) {
  const auto& alert = tracked.alert;
  auto details = encode(tracked);
  for (const auto* column : {"id", "state", "commit", "cases", "fixed_by", "opened", "job"})
    details.erase(column);
  return {.id = alert.id,
          .state = static_cast<db::AlertState>(alert.state),
          .commit = alert.commit.value_or(""),
          .cases = dump(encode(alert.cases)),
          .details = dump(details),
          .job = alert.job,
          .closing_commit = alert.fixed_by.value_or("")};
}

db::Alert find(const db::Database& database, const std::string& id) {
  for (const auto& row : db::list_alerts(database)) {
    if (std::to_string(row.id) == id) return row;
  }
  throw Error(fmt::format("there is no alert \"{}\"", id),
              "`culprit alerts` lists them, each with its number");
}

}  // namespace

std::vector<TrackedAlert> standing_alerts(const db::Database& database, const std::string& branch) {
  std::vector<TrackedAlert> standing;
  for (const auto& row : db::list_alerts(database)) {
    if (row.state != db::AlertState::open && row.state != db::AlertState::accepted) continue;
    auto tracked = read(row);
    if (tracked.alert.branch == branch && tracked.alert.cause.by != Mover::machine)
      standing.push_back(std::move(tracked));
  }
  return standing;
}

void store_alert(db::Database& database, TrackedAlert& tracked) {
  auto& alert = tracked.alert;
  if (alert.id == 0) {
    const auto row = row_of(tracked);
    alert.id = db::add_alert(database, row);
    alert.opened = date_of(row.created);
    return;
  }
  database.atomically([&] {
    if (db::find_alert(database, alert.id).value().state == db::AlertState::accepted)
      alert.state = AlertState::accepted;
    db::update_alert(database, row_of(tracked));
  });
}

AlertList list_alerts(const db::Database& database, std::optional<AlertState> state) {
  AlertList list;
  const auto stored_state = state ? std::optional(static_cast<db::AlertState>(*state)) : std::nullopt;
  for (const auto& row : db::list_alerts(database, stored_state)) list.alerts.push_back(read(row).alert);
  return list;
}

AlertList accept_alerts(db::Database& database, const std::vector<std::string>& ids) {
  AlertList accepted;
  database.atomically([&] {
    for (const auto& id : ids) {
      auto row = find(database, id);
      if (row.state == db::AlertState::fixed)
        throw Error(fmt::format("alert {} is fixed already, so there is nothing to accept", id));
      row.state = db::AlertState::accepted;
      db::update_alert(database, row);
      accepted.alerts.push_back(read(row).alert);
    }
  });
  return accepted;
}

}  // namespace culprit::watch

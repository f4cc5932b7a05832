#include "watch/nightly/alerts.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/error.hpp"
#include "db/alerts.hpp"

namespace culprit::watch {
namespace {

TrackedAlert numbered_alert(const db::Database& database, const std::string& id) {
  for (auto& tracked : db::list_alerts(database)) {
    if (std::to_string(tracked.alert.id) == id) return std::move(tracked);
  }
  throw Error(fmt::format("there is no alert \"{}\"", id),
              "`culprit alerts` lists them, each with its number");
}

}  // namespace

std::vector<TrackedAlert> standing_alerts(const db::Database& database, const std::string& branch) {
  auto alerts = db::list_alerts(database);
  std::erase_if(alerts, [&](const TrackedAlert& tracked) {
    const auto& alert = tracked.alert;
    return alert.state == AlertState::fixed || alert.branch != branch || alert.cause.by == Mover::machine;
  });
  return alerts;
}

AlertList list_alerts(const db::Database& database, std::optional<AlertState> state) {
  AlertList list;
  for (auto& tracked : db::list_alerts(database, state)) list.alerts.push_back(std::move(tracked.alert));
  return list;
}

AlertList accept_alerts(db::Database& database, const std::vector<std::string>& ids) {
  AlertList accepted;
  database.atomically([&] {
    for (const auto& id : ids) {
      auto tracked = numbered_alert(database, id);
      if (std::exchange(tracked.alert.state, AlertState::accepted) == AlertState::fixed)
        throw Error(fmt::format("alert {} is fixed already, so there is nothing to accept", id));
      db::store_alert(database, tracked);
      accepted.alerts.push_back(std::move(tracked.alert));
    }
  });
  return accepted;
}

}  // namespace culprit::watch

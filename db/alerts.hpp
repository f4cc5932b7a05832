#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/database.hpp"

namespace culprit::db {

enum class AlertState { open, fixed, accepted, environment };

[[nodiscard]] std::string_view name_of(AlertState state);

// A finding that the nightly tracks.
struct Alert {
  Id id = 0;
  AlertState state = AlertState::open;
  std::string commit;          // Empty unless there is one suspect.
  std::string cases = "[]";    // JSON.
  std::string details = "{}";  // JSON: whatever else there is to keep, such as suspects.
  std::optional<Id> job;
  std::string closing_commit;
  Time created = now();
  Time updated = now();

  bool operator==(const Alert&) const = default;
};

// Ignores `alert.id`, and returns the one given to it.
Id add_alert(Database& database, const Alert& alert);

// Stores all but the times, and notes the time of the change. Throws if there is no such alert.
void update_alert(Database& database, const Alert& alert);

[[nodiscard]] std::optional<Alert> find_alert(const Database& database, Id id);

// Oldest first.
[[nodiscard]] std::vector<Alert> list_alerts(const Database& database, std::optional<AlertState> state = {});

}  // namespace culprit::db

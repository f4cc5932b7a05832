#pragma once

#include <optional>
#include <vector>

#include "db/database.hpp"
#include "model/watch.hpp"

namespace culprit::db {

// Adds an alert whose id is 0, and gives it an id and its date. One that was accepted meanwhile stays so.
void store_alert(Database& database, TrackedAlert& tracked);

// Oldest first.
[[nodiscard]] std::vector<TrackedAlert> list_alerts(const Database& database,
                                                    std::optional<AlertState> state = {});

}  // namespace culprit::db

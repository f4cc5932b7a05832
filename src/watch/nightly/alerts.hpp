// The stored alerts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "model/watch.hpp"

namespace culprit::watch {

// A branch's open and accepted slowdowns, oldest first.
[[nodiscard]] std::vector<TrackedAlert> standing_alerts(const db::Database& database,
                                                        const std::string& branch);

[[nodiscard]] AlertList list_alerts(const db::Database& database, std::optional<AlertState> state = {});

// Takes these alerts' slowdowns as the new level, all of them or none. Throws for an unknown or fixed one.
AlertList accept_alerts(db::Database& database, const std::vector<std::string>& ids);

}  // namespace culprit::watch

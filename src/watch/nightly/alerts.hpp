// The stored alerts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "model/alerts.hpp"

namespace culprit::watch {

// An alert, with what only the nightly needs to know of it.
struct TrackedAlert {
  Alert alert;
  // Nothing else has moved its cases since `alert.cause.from`, so a comparison with that shows what is left.
  bool alone = true;
  Changes told;  // the size in the last notice, of a creep that has deepened

  static void fields(auto& self, auto&& field) {
    Alert::fields(self.alert, field);
    field("alone", self.alone);
    field("told", self.told);
  }
};

// A branch's open and accepted slowdowns, oldest first.
[[nodiscard]] std::vector<TrackedAlert> standing_alerts(const db::Database& database,
                                                        const std::string& branch);

// Adds an alert whose id is 0, and gives it one. An open alert that was accepted meanwhile stays accepted.
void store_alert(db::Database& database, TrackedAlert& tracked);

[[nodiscard]] AlertList list_alerts(const db::Database& database, std::optional<AlertState> state = {});

// Takes these alerts' slowdowns as the new level, all of them or none. Throws for an unknown or fixed one.
AlertList accept_alerts(db::Database& database, const std::vector<std::string>& ids);

}  // namespace culprit::watch

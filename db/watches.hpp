#pragma once

#include <string>

#include "db/database.hpp"
#include "model/watch.hpp"

namespace culprit::db {

void set_watch(Database& database, const Watch& watch);

// A new one if the branch has had no night.
[[nodiscard]] Watch watch_of(const Database& database, const std::string& branch);

}  // namespace culprit::db

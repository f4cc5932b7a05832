#pragma once

#include <string>
#include <vector>

#include "db/database.hpp"

namespace culprit::db {

// A message that waits until its channel has taken it.
struct Notice {
  Id id = 0;
  std::string channel;  // A name, never an address that holds a secret.
  std::string payload;
  Time created;
  int attempts = 0;
  std::string last_error;
};

// Call it in the Database::atomically() that changes the alert, so that neither exists without the other.
Id add_notice(Database& database, const std::string& channel, const std::string& payload);

// Oldest first.
[[nodiscard]] std::vector<Notice> undelivered_notices(const Database& database);

// Both count an attempt.
void mark_delivered(Database& database, Id notice);
void mark_undelivered(Database& database, Id notice, const std::string& error);

}  // namespace culprit::db

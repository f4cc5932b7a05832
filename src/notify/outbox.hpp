#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"
#include "db/database.hpp"
#include "model/alerts.hpp"

namespace culprit::notify {

// Puts a notice in the outbox of each channel. Call it in the transaction that stores what it tells.
void enqueue(db::Database& database, const config::Config& config, const Notice& notice);

// Tries to deliver all that waits. Returns a sentence, free of secrets, for each channel that failed.
// A notice arrives twice only if this process dies between sending it and noting that it did.
std::vector<std::string> deliver(db::Database& database, const config::Config& config);

}  // namespace culprit::notify

#pragma once

#include "config/config.hpp"
#include "db/database.hpp"
#include "web/render.hpp"

namespace culprit::web {

// What pages are made from, and for.
struct Source {
  const db::Database& database;
  const config::Config& config;
  Medium medium = Medium::folder;
};

}  // namespace culprit::web

#pragma once

#include "db/internal/connection.hpp"

namespace culprit::db {

// Gives this connection the documented views, and the SQL functions that they need. The views are not
// stored, so they can stay the same while the tables change. They hide the tables of the same names.
void add_views(Connection& connection);

}  // namespace culprit::db

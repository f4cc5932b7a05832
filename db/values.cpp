#include "db/values.hpp"

#include "db/internal/connection.hpp"

namespace culprit::db {

std::optional<std::string> find_value(const Database& database, const std::string& name) {
  Connection& connection = database.connection();
  return connection.read(
      [&] { return connection.find<std::string>("SELECT value FROM named_values WHERE name = ?", name); });
}

void set_value(Database& database, const std::string& name, const std::string& value) {
  Connection& connection = database.connection();
  connection.write(
      [&] { connection.execute("REPLACE INTO named_values (name, value) VALUES (?, ?)", name, value); });
}

}  // namespace culprit::db

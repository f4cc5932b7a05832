#include "db/database.hpp"

#include "db/internal/open.hpp"

namespace culprit::db {

Database Database::open(const std::filesystem::path& file) { return Database(open_for_writing(file)); }

Database Database::open_read_only(const std::filesystem::path& file) {
  return Database(open_for_reading(file));
}

Database::Database(std::unique_ptr<Connection> connection) : connection_(std::move(connection)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

void Database::atomically(const std::function<void()>& work) { connection_->write(work); }

}  // namespace culprit::db

#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "db/error.hpp"
#include "model/run.hpp"

namespace culprit::db {

using Id = std::int64_t;
class Connection;

// One culprit.db. The other headers of this folder hold the functions that read and write it. Each call
// is one transaction, so any number of processes may use the file, and threads may share this object.
//
// Opening throws, and leaves the file as it was, if it is damaged, newer than this program or not ours.
class Database {
 public:
  // For writing. Makes the file and its folders, or brings an older format up to date.
  [[nodiscard]] static Database open(const std::filesystem::path& file);

  // For queries. Creates nothing: a missing file reads as an empty database.
  [[nodiscard]] static Database open_read_only(const std::filesystem::path& file);

  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  // Makes all the calls in `work` one transaction: if it throws, none of them happened.
  void atomically(const std::function<void()>& work);

  // For this folder's own code.
  [[nodiscard]] Connection& connection() const { return *connection_; }

 private:
  explicit Database(std::unique_ptr<Connection> connection);

  std::unique_ptr<Connection> connection_;
};

}  // namespace culprit::db

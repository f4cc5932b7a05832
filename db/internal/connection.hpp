#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include <SQLiteCpp/Database.h>

#include "db/internal/statement.hpp"

namespace culprit::db {

// How long to wait for another process's transaction. The longest is a large import.
inline constexpr std::chrono::milliseconds lock_patience = std::chrono::minutes(5);

// An SQLite connection with its prepared statements. Use them inside read() or write(), which turn
// SQLite's failures into an Error for the user.
class Connection {
 public:
  // `name` and `flags` are SQLite's; `file` is what messages call it.
  Connection(std::filesystem::path file, const std::string& name, int flags);

  enum class Mode { read, write, write_unsynced };

  // Runs `work` in a transaction, or as part of the one that this thread has open.
  void transact(Mode mode, const std::function<void()>& work);

  template <typename Work>
  auto read(const Work& work) {
    return result_of(Mode::read, work);
  }
  template <typename Work>
  auto write(const Work& work) {
    return result_of(Mode::write, work);
  }

  // For what SQLite does only outside a transaction.
  void explaining_failures(const std::function<void()>& work);

  // One text cannot be in use twice at once.
  template <typename... Values>
  [[nodiscard]] Statement query(std::string_view sql, const Values&... values) {
    return Statement(prepared(sql), values...);
  }

  // Returns how many rows it changed.
  template <typename... Values>
  int execute(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return sqlite_.getChanges();
  }

  template <typename... Values>
  Id insert(std::string_view sql, const Values&... values) {
    execute(sql, values...);
    return sqlite_.getLastInsertRowid();
  }

  // The first column of the first row.
  template <typename Value, typename... Values>
  [[nodiscard]] std::optional<Value> find(std::string_view sql, const Values&... values) {
    return query(sql, values...).first([](const Statement& row) { return row.get<Value>(); });
  }

  [[nodiscard]] SQLite::Database& sqlite() { return sqlite_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  template <typename Work>
  auto result_of(Mode mode, const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      transact(mode, work);
    } else {
      decltype(work()) result{};
      transact(mode, [&] { result = work(); });
      return result;
    }
  }

  void begin(Mode mode);
  SQLite::Statement& prepared(std::string_view sql);

  std::filesystem::path file_;
  SQLite::Database sqlite_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
  std::recursive_mutex mutex_;
  std::optional<bool> synced_;
};

// The Error for one of SQLite's extended result codes.
[[nodiscard]] Error explain_failure(const std::filesystem::path& file, int code, const std::string& reason);

}  // namespace culprit::db

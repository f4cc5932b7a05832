#include "db/sql.hpp"

#include <memory>

#include <fmt/core.h>
#include <sqlite3.h>

#include "db/internal/open.hpp"
#include "db/internal/views.hpp"

// SQLiteCpp cannot tell whether a statement writes, or what follows it, so this file calls SQLite itself.
namespace culprit::db {
namespace {

using Prepared = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

constexpr const char* views_hint =
    "the views are history, readings, samples, series, runs, commits, builds, jobs and alerts; "
    "PRAGMA table_info(history) lists one's columns";

Error not_a_query() {
  return Error("sql only reads, and this statement is no query",
               "culprit rename and culprit drop edit the history");
}

[[noreturn]] void fail(Connection& connection) {
  sqlite3* const handle = connection.sqlite().getHandle();
  const int code = sqlite3_errcode(handle);
  if (code != SQLITE_ERROR) throw explain_failure(connection.file(), code, sqlite3_errmsg(handle));
  const std::string_view reason = sqlite3_errmsg(handle);
  if (reason.starts_with("cannot modify")) throw not_a_query();
  throw Error(fmt::format("the query failed: {}", reason), views_hint);
}

// The first statement of `sql`, which it moves past. Null if only comments are left.
Prepared prepare_next(Connection& connection, const char*& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection.sqlite().getHandle(), sql, -1, &statement, &sql) != SQLITE_OK) {
    fail(connection);
  }
  return {statement, sqlite3_finalize};
}

Prepared prepare_query(Connection& connection, const char* sql) {
  Prepared query = prepare_next(connection, sql);
  if (!query) throw Error("the query is empty", views_hint);
  if (sqlite3_stmt_readonly(query.get()) == 0 || sqlite3_column_count(query.get()) == 0) throw not_a_query();
  if (prepare_next(connection, sql)) throw Error("sql takes one statement", "run the others on their own");
  return query;
}

SqlValue read_value(sqlite3_stmt* row, int column) {
  const int type = sqlite3_column_type(row, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(row, column)};
  if (type == SQLITE_FLOAT) return sqlite3_column_double(row, column);
  const auto* const start = static_cast<const char*>(sqlite3_column_blob(row, column));
  std::string bytes(start, start + sqlite3_column_bytes(row, column));
  if (type == SQLITE_TEXT) return bytes;
  std::string digits;
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return digits;
}

}  // namespace

void run_sql(const std::filesystem::path& file, const std::string& sql, const SqlHandler& handler) {
  const auto connection = open_for_reading(file);
  add_views(*connection);
  const Prepared query = prepare_query(*connection, sql.c_str());

  const int count = sqlite3_column_count(query.get());
  std::vector<std::string> names;
  for (int column = 0; column < count; ++column) names.emplace_back(sqlite3_column_name(query.get(), column));
  // The first step comes before any output, for that is where most queries fail.
  int code = sqlite3_step(query.get());
  if (code == SQLITE_ROW || code == SQLITE_DONE) handler.columns(names);
  std::vector<SqlValue> values;
  for (; code == SQLITE_ROW; code = sqlite3_step(query.get())) {
    values.clear();
    for (int column = 0; column < count; ++column) values.push_back(read_value(query.get(), column));
    handler.row(values);
  }
  if (code != SQLITE_DONE) fail(*connection);
}

}  // namespace culprit::db

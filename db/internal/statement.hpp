#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Statement.h>

#include "db/database.hpp"

namespace culprit::db {

// The words by which an enumeration's values are stored, in their order. Each stored one specialises it.
template <typename Enum>
inline constexpr std::array<std::string_view, 0> stored_names{};

// One use of a prepared statement, which it leaves ready for the next.
class Statement {
 public:
  template <typename... Values>
  explicit Statement(SQLite::Statement& statement, const Values&... values) : statement_(statement) {
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
  }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() { statement_.tryReset(); }

  // Moves to the next row, if there is one.
  bool next() { return statement_.executeStep(); }

  // Reads the row's first columns.
  template <typename... Values>
  void read(Values&... values) const {
    int index = 0;
    (convert(statement_.getColumn(index++), values), ...);
  }

  template <typename Value>
  [[nodiscard]] Value get(int index = 0) const {
    Value value{};
    convert(statement_.getColumn(index), value);
    return value;
  }

  // What `read_row` makes of each row, or of the first.
  template <typename ReadRow>
  [[nodiscard]] auto all(const ReadRow& read_row) {
    std::vector<decltype(read_row(*this))> rows;
    while (next()) rows.push_back(read_row(*this));
    return rows;
  }
  template <typename ReadRow>
  [[nodiscard]] auto first(const ReadRow& read_row) {
    return next() ? std::optional(read_row(*this)) : std::nullopt;
  }

 private:
  using Bytes = std::span<const std::byte>;

  template <typename Value>
  void bind(int index, const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      statement_.bind(index, std::string(stored_names<Value>.at(static_cast<std::size_t>(value))));
    } else if constexpr (std::is_integral_v<Value>) {
      statement_.bind(index, static_cast<std::int64_t>(value));
    } else {
      statement_.bind(index, value);
    }
  }
  template <typename Value>
  void bind(int index, const std::optional<Value>& value) {
    value ? bind(index, *value) : statement_.bind(index);
  }
  void bind(int index, Time time) { bind(index, time.time_since_epoch().count()); }
  void bind(int index, Bytes bytes) { statement_.bind(index, bytes.data(), static_cast<int>(bytes.size())); }

  template <typename Value>
  static void convert(const SQLite::Column& column, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      const auto& names = stored_names<Value>;
      const auto* const name = std::find(names.begin(), names.end(), column.getText());
      if (name == names.end()) throw Error("the database holds an unknown word: " + column.getString());
      value = static_cast<Value>(name - names.begin());
    } else {
      value = static_cast<Value>(column.getInt64());
    }
  }
  template <typename Value>
  static void convert(const SQLite::Column& column, std::optional<Value>& value) {
    column.isNull() ? value.reset() : convert(column, value.emplace());
  }
  static void convert(const SQLite::Column& column, double& value) { value = column.getDouble(); }
  static void convert(const SQLite::Column& column, std::string& value) { value = column.getString(); }
  static void convert(const SQLite::Column& column, Time& value) {
    value = Time(std::chrono::seconds(column.getInt64()));
  }
  // Valid until the next row.
  static void convert(const SQLite::Column& column, Bytes& value) {
    const auto* const bytes = static_cast<const std::byte*>(column.getBlob());
    value = {bytes, static_cast<std::size_t>(column.getBytes())};
  }

  SQLite::Statement& statement_;
};

}  // namespace culprit::db

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Statement.h>

#include "db/database.hpp"

namespace culprit::db {

// The words by which an enumeration's values are stored, in their order. One without `names` specialises it.
template <typename Enum>
inline constexpr auto stored_names = names(Enum{});

// A tuple, or a type that lists its `fields`, takes a column for each of its parts.
template <typename Value>
void for_each_column(Value& value, const auto& visit) {
  using Plain = std::remove_const_t<Value>;
  if constexpr (requires { std::tuple_size<Plain>::value; }) {
    std::apply([&](auto&... parts) { (for_each_column(parts, visit), ...); }, value);
  } else if constexpr (requires { Plain::fields(value, visit); }) {
    Plain::fields(value, [&](const char* /*key*/, auto& part) { for_each_column(part, visit); });
  } else {
    visit(value);
  }
}

// One use of a prepared statement, which it leaves ready for the next.
class Statement {
 public:
  template <typename... Values>
  explicit Statement(SQLite::Statement& statement, const Values&... values) : statement_(statement) {
    [[maybe_unused]] int index = 0;
    (for_each_column(values, [&](const auto& value) { bind(++index, value); }), ...);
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
    (for_each_column(values, [&](auto& value) { convert(statement_.getColumn(index++), value); }), ...);
  }

  template <typename Row>
  [[nodiscard]] Row get() const {
    Row row{};
    read(row);
    return row;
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

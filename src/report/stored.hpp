// What the commands that read or edit the database as a whole answer.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "report/history.hpp"
#include "report/json.hpp"

namespace culprit::report {

struct ImportResult {
  std::string format;
  long commits = 0;  // in the file
  long cases = 0;
  long added = 0;  // samples
  long known = 0;
  std::vector<std::string> caveats;

  static void fields(auto& self, auto&& field) {
    field("format", self.format);
    field("commits", self.commits);
    field("cases", self.cases);
    field("added", self.added);
    field("known", self.known);
    field("caveats", self.caveats);
  }
};

// Of export and backup.
struct WrittenFile {
  std::string file;
  std::uintmax_t bytes = 0;

  static void fields(auto& self, auto&& field) {
    field("file", self.file);
    field("bytes", self.bytes);
  }
};

struct RenameResult {
  std::string from;
  std::string to;

  static void fields(auto& self, auto&& field) {
    field("from", self.from);
    field("to", self.to);
  }
};

struct DropResult {
  long runs = 0;
  bool dropped = true;  // or else put back

  static void fields(auto& self, auto&& field) {
    field("runs", self.runs);
    field("dropped", self.dropped);
  }
};

void draw(Page& page, const ImportResult& result);
void draw(Page& page, const WrittenFile& result);
void draw(Page& page, const RenameResult& result);
void draw(Page& page, const DropResult& result);

// The answer to an SQL query.
using TableValue = std::variant<std::monostate, std::int64_t, double, std::string>;

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<TableValue>> rows;
};

void draw(Page& page, const Table& table);
template <>
[[nodiscard]] std::string to_json(const Table& table);
[[nodiscard]] std::string csv_row(const std::vector<TableValue>& values);

}  // namespace culprit::report

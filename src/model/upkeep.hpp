// What the commands that measure nothing answer.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/caveat.hpp"
#include "model/fields.hpp"

namespace culprit {

struct ImportResult {
  std::string format;
  long commits = 0;  // in the file
  long cases = 0;
  long added = 0;  // samples
  long known = 0;
  Caveats caveats;

  CULPRIT_FIELDS(format, commits, cases, added, known, caveats)
};

// Of export and backup.
struct WrittenFile {
  std::string file;
  std::uintmax_t bytes = 0;

  CULPRIT_FIELDS(file, bytes)
};

struct RenameResult {
  std::string from;
  std::string to;

  CULPRIT_FIELDS(from, to)
};

struct DropResult {
  long runs = 0;
  bool dropped = true;  // or else put back

  CULPRIT_FIELDS(runs, dropped)
};

// The answer to an SQL query.
using TableValue = std::variant<std::monostate, std::int64_t, double, std::string>;

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<TableValue>> rows;
};

struct KeptBuild {
  std::string commit;  // empty for a copy of the suite, or a build that never finished
  std::uintmax_t bytes = 0;
  double idle_seconds = 0;
  std::string folder;

  CULPRIT_FIELDS(commit, bytes, idle_seconds, folder)
};

struct CacheReport {
  std::vector<KeptBuild> kept;  // the most recently used first
  std::vector<KeptBuild> removed;
  std::uintmax_t limit_bytes = 0;

  CULPRIT_FIELDS(kept, removed, limit_bytes)
};

struct ParsedReading {
  std::string name;
  std::string metric;
  std::string unit;
  std::string better;
  bool decides = false;
  std::vector<double> values;

  CULPRIT_FIELDS(("case", name), metric, unit, better, decides, values)
};

// What `culprit parse` read in an output.
struct ParseResult {
  std::string format;
  std::vector<ParsedReading> readings;
  Caveats caveats;

  CULPRIT_FIELDS(format, readings, caveats)
};

struct WrittenPages {
  std::string overview;  // its file
  long series = 0;
  long jobs = 0;

  CULPRIT_FIELDS(overview, series, jobs)
};

struct ServedPages {
  std::string url;

  static void fields(auto& self, auto&& field) { field("url", self.url); }
};

}  // namespace culprit

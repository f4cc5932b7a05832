// Google Benchmark: its JSON, its CSV and its console table. The real time decides.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

struct Counter {
  std::string name;
  double value = 0;
  bool is_rate = false;  // only the console tells
};

struct Row {
  std::string name;                      // of the case, once an aggregate's suffix is cut off
  std::optional<std::string> aggregate;  // "mean" and the like, empty for a repetition, unset if untold
  double iterations = 0;
  Unit unit;
  double real_time = no_number;
  double cpu_time = no_number;
  std::vector<Counter> counters;
  double real_step = 0;  // on the console
  double cpu_step = 0;
};

// The fields of a JSON or CSV row that may hold a number and are no counters.
bool is_bookkeeping(std::string_view field) {
  static const std::unordered_set<std::string_view> fields = {
      "name",        "family_index",     "per_family_instance_index",
      "repetitions", "repetition_index", "threads",
      "iterations",  "real_time",        "cpu_time",
      "label",       "error_message"};
  return fields.contains(field);
}

// Benchmarks that were registered under one name differ in their indexes. Repetitions do not.
class Instances {
 public:
  explicit Instances(const std::vector<Json>& rows) {
    for (const Json row : rows) {
      if (row["run_type"].string() == "iteration" || row.has("real_time"))
        indexes_[run_name(row)].insert(index_of(row));
    }
  }

  // What follows the name of the row's case: nothing for the first of its name, then " #2".
  [[nodiscard]] std::string mark(Json row) const {
    const auto all = indexes_.find(run_name(row));
    if (all == indexes_.end()) return "";
    const auto before = std::distance(all->second.begin(), all->second.lower_bound(index_of(row)));
    return Namesakes::numbered("", static_cast<std::size_t>(before) + 1);
  }

 private:
  using Index = std::pair<double, double>;

  static std::string_view run_name(Json row) {
    return row[row.has("run_name") ? "run_name" : "name"].string();
  }
  static Index index_of(Json row) {
    const auto index = [&](const char* key) { return std::fmax(row[key].numeric(), 0.0); };
    return {index("family_index"), index("per_family_instance_index")};
  }

  std::map<std::string_view, std::set<Index>> indexes_;
};

void read_google_json_row(Json json, const std::string& mark, std::vector<Row>& rows, Collector& found) {
  const std::string name = json["name"].text() + mark;
  if (json["error_occurred"].is_true()) return found.fail(name, json["error_message"].string());
  if (json["skipped"].is_true()) return found.note(name, "was skipped", json["skip_message"].string());
  if (!json.has("real_time")) return;  // a fit of the complexity
  Row& row =
      rows.emplace_back(Row{.name = name,
                            .iterations = json["iterations"].numeric(),
                            .unit = parse_unit(json.has("time_unit") ? json["time_unit"].string() : "ns"),
                            .real_time = json["real_time"].numeric(),
                            .cpu_time = json["cpu_time"].numeric()});
  if (json["run_type"].string() == "iteration") {
    row.aggregate = "";
  } else if (json.has("aggregate_name") && json.has("run_name")) {
    row.aggregate = json["aggregate_name"].string();
    row.name = json["run_name"].text() + mark;
  }
  for (const auto& [field, value] : json.members()) {
    if (value.number() && !is_bookkeeping(field))
      row.counters.push_back({std::string(field), value.numeric()});
  }
}

void read_google_json(const Output& output, std::vector<Row>& rows, Collector& found) {
  output.refuse_broken_json("Google Benchmark", {"\"context\"", "\"num_cpus\""});
  for (const Json document : output.documents()) {
    const Json list = document["benchmarks"];
    if (!list.is_array() ||
        !(document["context"].has("num_cpus") || list.at(0).has("cpu_time") || list.at(0).has("real_time")))
      continue;
    found.claim();
    const auto items = list.items();
    const Instances instances(items);
    for (const Json json : items) read_google_json_row(json, instances.mark(json), rows, found);
  }
}

void read_google_csv_table(const Output& output, std::vector<Row>& rows, Collector& found) {
  const auto read_row = [&](const TableRow& cells) {
    const std::string_view name = cells["name"];
    if (!cells["error_occurred"].empty() && cells["real_time"].empty()) {
      if (same_word(cells["error_occurred"], "true")) return found.fail(name, cells["error_message"]);
      return found.note(name, "was skipped", cells["error_message"]);
    }
    if (std::isnan(cells.number("iterations"))) return;  // a fit of the complexity
    Row& row = rows.emplace_back(Row{.name = std::string(name),
                                     .iterations = cells.number("iterations"),
                                     .unit = parse_unit(cells["time_unit"]),
                                     .real_time = cells.number("real_time"),
                                     .cpu_time = cells.number("cpu_time")});
    for (const std::string& column : cells.columns) {
      if (!is_bookkeeping(lower_case(column))) row.counters.push_back({column, cells.number(column)});
    }
  };
  if (for_each_table_row(output, {"real_time", "cpu_time", "time_unit", "name", "iterations"}, read_row))
    found.claim();
}

// A counter on the console: "12.5k", "3.2Gi/s", "40us".
double console_counter(std::string_view name, std::string_view text) {
  constexpr std::string_view prefixes = "afpnum kMGTPE";
  const auto [number, suffix] = split_amount(text);
  const auto prefix = suffix.empty() ? std::string_view::npos : prefixes.find(suffix.front());
  const double power = prefix == std::string_view::npos
                           ? 0
                           : static_cast<double>(prefix) - static_cast<double>(prefixes.find(' '));
  // Old versions count bytes in powers of 1024 without writing the "i".
  const bool binary = contains(suffix, "i") || name == "bytes_per_second";
  return read_number(number).value_or(no_number) * std::pow(binary && power > 0 ? 1024 : 1000, power);
}

void read_console_row(std::string_view line, std::span<const std::string_view> columns,
                      std::vector<Row>& rows, Collector& found) {
  static const RE2 timed(R"((.+?) +([-+.\de]+) (ns|us|ms|s|%) +([-+.\de]+) (?:ns|us|ms|s|%) +(\d+)(.*))",
                         RE2::Latin1);
  static const RE2 untimed(R"((.+?) +(ERROR OCCURRED|SKIPPED): '(.*)')", RE2::Latin1);
  Row row;
  std::string word;
  std::string rest;
  if (full_match(line, untimed, &row.name, &word, &rest)) {
    return word == "SKIPPED" ? found.note(row.name, "was skipped", rest) : found.fail(row.name, rest);
  }
  std::string real_time;
  std::string cpu_time;
  if (!full_match(line, timed, &row.name, &real_time, &word, &cpu_time, &row.iterations, &rest)) return;
  row.real_time = read_number(real_time).value_or(no_number);
  row.cpu_time = read_number(cpu_time).value_or(no_number);
  row.real_step = step_of(real_time);
  row.cpu_step = step_of(cpu_time);
  row.unit = parse_unit(word);
  const auto cells = split_words(rest);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto equals = cells[index].rfind('=');
    if (equals == std::string_view::npos && index >= columns.size()) continue;  // the label
    const std::string_view name =
        equals == std::string_view::npos ? columns[index] : cells[index].substr(0, equals);
    row.counters.push_back({std::string(name), console_counter(name, cells[index].substr(equals + 1)),
                            cells[index].ends_with("/s")});
  }
  rows.push_back(std::move(row));
}

void read_console(const Output& output, std::vector<Row>& rows, Collector& found) {
  static const RE2 header(R"(Benchmark +Time +CPU +Iterations(?: UserCounters\.\.\.)?(.*))", RE2::Latin1);
  std::vector<std::string_view> columns;  // of counters, with --benchmark_counters_tabular
  for (const std::string_view line : output.lines()) {
    re2::StringPiece rest;
    if (line.starts_with("Benchmark ") && full_match(line, header, &rest)) {
      found.claim();
      columns = split_words({rest.data(), rest.size()});
    } else if (line.starts_with("Failed to match any benchmarks against regex")) {
      throw Error(
          fmt::format("Google Benchmark's filter matches nothing:{}", line.substr(line.find(':') + 1)),
          "--benchmark_list_tests lists the names");
    } else if (found.claimed()) {
      read_console_row(line, columns, rows, found);
    }
  }
}

// Where only a suffix marks aggregates, "reduce_mean" may be a benchmark of its own. Aggregates come as a
// block that starts with the mean, holds the deviation, and has one count of iterations.
void mark_aggregates(std::vector<Row>& rows) {
  for (auto first = rows.begin(); first != rows.end();) {
    if (first->aggregate || !first->name.ends_with("_mean")) {
      ++first;
      continue;
    }
    const std::string stem = first->name.substr(0, first->name.size() - std::string_view("mean").size());
    const auto end = std::find_if(first + 1, rows.end(), [&](const Row& row) {
      return !row.name.starts_with(stem) || row.name.ends_with("_mean") ||
             (row.iterations != first->iterations && row.iterations != 0);
    });
    if (std::any_of(first, end, [&](const Row& row) { return row.name == stem + "stddev"; })) {
      for (Row& row : std::span(first, end)) {
        row.aggregate = row.name.substr(stem.size());
        row.name.resize(stem.size() - 1);
      }
    }
    first = end;
  }
}

void add_row(const Row& row, Collector& found) {
  if (row.unit.quantity != Quantity::time) return found.note(row.name, "has no unit of time");
  found.add(row.name, {"time", row.unit, Role::main}, row.real_time, row.real_step);
  found.add(row.name, {"cpu_time", row.unit}, row.cpu_time, row.cpu_step);
  for (const Counter& counter : row.counters) {
    Metric metric = counter_metric(counter.name);
    if (counter.is_rate) metric.better = Better::higher;
    found.add(row.name, metric, counter.value);
  }
}

}  // namespace

void read_google_benchmark(const Output& output, Collector& found) {
  std::vector<Row> rows;
  for (const auto read : {read_google_json, read_google_csv_table, read_console}) {
    if (!found.claimed()) read(output, rows, found);
  }
  mark_aggregates(rows);
  // A case's repetitions are its samples. Without them its median stands in, or else its mean.
  std::unordered_set<std::string_view> done;
  for (const std::string_view wanted : {"", "median", "mean"}) {
    std::vector<std::string_view> added;
    for (const Row& row : rows) {
      if (row.aggregate.value_or("") != wanted || done.contains(row.name)) continue;
      add_row(row, found);
      added.emplace_back(row.name);
    }
    done.insert(added.begin(), added.end());
  }
}

}  // namespace culprit::formats

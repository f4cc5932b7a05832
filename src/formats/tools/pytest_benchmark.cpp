// pytest-benchmark: its JSON, and the table that it prints by default. The median time decides.

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// A quick test makes a million rounds, which are not worth storing for each run.
constexpr std::size_t max_rounds_kept = 1000;

void read_benchmark(Json benchmark, Collector& found) {
  const std::string_view name = benchmark[benchmark.has("fullname") ? "fullname" : "name"].string();
  const Json stats = benchmark["stats"];
  const Unit seconds = parse_unit("s");
  auto samples = stats["data"].items();
  const bool all_rounds = static_cast<double>(samples.size()) == stats["rounds"].numeric();
  if (samples.empty() || !all_rounds || samples.size() > max_rounds_kept) samples = {stats["median"]};
  for (const Json sample : samples) found.add(name, {"time", seconds, Role::main}, sample.numeric());
  for (const char* statistic : {"min", "mean"})
    found.add(name, {statistic, seconds}, stats[statistic].numeric());
  found.add(name, {"rate", parse_unit("ops/s")}, stats["ops"].numeric());
  for (const auto& [key, value] : benchmark["extra_info"].members()) {
    if (value.number()) found.add(name, counter_metric(key), value.numeric());
  }
}

void read_pytest_json(const Output& output, Collector& found) {
  output.refuse_broken_json("pytest-benchmark", {"\"machine_info\"", "\"python_version\""});
  for (const Json document : output.documents()) {
    const Json list = document["benchmarks"];
    if (!list.is_array() || !(document.has("machine_info") || list.at(0).has("stats"))) continue;
    found.claim();
    for (const Json benchmark : list.items()) read_benchmark(benchmark, found);
  }
}

// The words of a line of the table, without the ratios and units in brackets.
std::vector<std::string_view> table_words(std::string_view line) {
  auto words = split_words(line);
  std::erase_if(words, [](std::string_view word) { return word.starts_with('(') && word.ends_with(')'); });
  return words;
}

struct Result {
  std::string_view name;
  std::vector<std::pair<Metric, std::string_view>> values;
};

std::optional<Result> read_table_row(std::string_view line, const std::vector<std::string_view>& columns,
                                     const Unit& unit) {
  const auto words = table_words(line);
  if (words.size() <= columns.size()) return std::nullopt;
  const auto cells = std::span(words).last(columns.size());
  const auto is_numeric = [](std::string_view cell) {
    return cell.find_first_not_of("0123456789.,;") == std::string_view::npos;
  };
  if (!std::ranges::all_of(cells, is_numeric)) return std::nullopt;
  Result row{trim({line.begin(), cells.front().begin()})};
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::string column = lower_case(columns[index]);
    if (column != "median" && column != "min" && column != "mean") continue;
    row.values.emplace_back(
        column == "median" ? Metric{"time", unit, Role::main} : Metric{column, unit, Role::fallback},
        cells[index]);
  }
  return row;
}

// The table leaves out a test's file and class, and is sorted by time, so nothing tells namesakes apart.
void add_session(const std::vector<Result>& rows, Collector& found) {
  std::unordered_map<std::string_view, int> counts;
  for (const Result& row : rows) ++counts[row.name];
  for (const Result& row : rows) {
    const int count = std::exchange(counts[row.name], 0);
    if (count > 1) found.note(row.name, "names several tests, which only --benchmark-json tells apart");
    if (count != 1) continue;
    for (const auto& [metric, value] : row.values) found.add(row.name, metric, value);
  }
}

void read_table(const Output& output, Collector& found) {
  static const RE2 header(R"(Name \(time in (\w+)\)(.+))");
  std::vector<std::string_view> columns;
  std::string unit;
  std::vector<Result> session;
  for (const std::string_view line : output.lines()) {
    re2::StringPiece rest;
    if (line.starts_with("Name (") && full_match(line, header, &unit, &rest)) {
      columns = table_words({rest.data(), rest.size()});
    } else if (line.starts_with("Legend:")) {
      columns.clear();
      add_session(std::exchange(session, {}), found);
    } else if (auto row = columns.empty() ? std::nullopt : read_table_row(line, columns, parse_unit(unit))) {
      session.push_back(std::move(*row));
    }
  }
  add_session(session, found);
}

// pytest's summary: "FAILED tests/t.py::test_a[8] - AssertionError". A test that fails after its benchmark
// still has a time in the results.
void read_failed_tests(const Output& output, bool full_names, Collector& found) {
  static const RE2 failed(R"((?:FAILED|ERROR) ((?:[^\s\[]+::)+)([^\s\[]+(?:\[.*?\])?)(?: - (.*))?)",
                          RE2::Latin1);
  for (const std::string_view line : output.lines()) {
    std::string path;
    std::string name;
    std::string reason;
    if (full_match(line, failed, &path, &name, &reason)) found.fail(full_names ? path + name : name, reason);
  }
}

}  // namespace

void read_pytest_benchmark(const Output& output, Collector& found) {
  read_pytest_json(output, found);
  const bool is_json = found.claimed();
  if (!is_json) read_table(output, found);
  if (found.claimed()) read_failed_tests(output, is_json, found);
}

}  // namespace culprit::formats

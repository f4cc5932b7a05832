// llama.cpp's llama-bench: JSON, JSONL, CSV and Markdown. Tokens a second decide, as all four have them.

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

struct Test {
  std::vector<double> rates;
  std::vector<double> nanoseconds;
  double mean_nanoseconds = no_number;
  double rate_step = 0;  // in Markdown
};

struct Tests {
  std::vector<RowKey> keys;
  std::vector<Test> results;
};

// As the Markdown table writes it: "pp512", "tg128 @ d4096", "pp512+tg128".
std::string test_name(double prompt, double generated, double depth) {
  std::string name = prompt > 0 ? fmt::format("pp{}", prompt) : "";
  if (generated > 0) name += fmt::format("{}tg{}", name.empty() ? "" : "+", generated);
  return depth > 0 ? fmt::format("{} @ d{}", name, depth) : name;
}

void add_setting(RowKey& key, std::string_view column, std::string_view value) {
  constexpr std::array others = {"build_",   "test", "avg_",       "stddev_",
                                 "samples_", "t/s",  "model_size", "model_n_params"};
  const std::string name = lower_case(column);
  if (std::ranges::any_of(others, [&](const char* start) { return name.starts_with(start); })) return;
  if (name == "model_filename") value.remove_prefix(value.find_last_of("/\\") + 1);
  if (value == "true" || value == "false") value = value == "true" ? "1" : "0";  // as in the CSV
  key.settings.emplace_back(name, value);
}

std::vector<double> samples_or(Json samples, Json mean) {
  std::vector<double> values;
  for (const Json sample : samples.items()) values.push_back(sample.numeric());
  return values.empty() ? std::vector{mean.numeric()} : values;
}

void read_llama_json_row(Json row, Tests& tests) {
  if (!row.has("avg_ts") || !row.has("n_prompt")) return;
  RowKey& key = tests.keys.emplace_back(RowKey{
      fmt::format("{} {}", row["model_type"].string(),
                  test_name(row["n_prompt"].numeric(), row["n_gen"].numeric(), row["n_depth"].numeric()))});
  for (const auto& [column, value] : row.members()) add_setting(key, column, value.text());
  tests.results.push_back({samples_or(row["samples_ts"], row["avg_ts"]),
                           samples_or(row["samples_ns"], row["avg_ns"]), row["avg_ns"].numeric()});
}

bool read_llama_json(const Output& output, Tests& tests) {
  output.refuse_broken_json("llama-bench", {"\"build_commit\"", "\"model_type\""});
  for (const Json document : output.documents()) {
    for (const Json row : document.is_array() ? document.items() : std::vector{document})
      read_llama_json_row(row, tests);
  }
  return !tests.keys.empty();
}

void add_table_row(const TableRow& row, std::string label, Test test, Tests& tests) {
  RowKey& key = tests.keys.emplace_back(RowKey{std::move(label)});
  for (std::size_t index = 0; index < row.columns.size(); ++index)
    add_setting(key, row.columns[index], row.cells[index]);
  tests.results.push_back(std::move(test));
}

double tokens(const TableRow& row, std::string_view column) {
  const double count = row[column].empty() ? 0 : row.number(column);
  if (count == std::floor(count)) return count;
  throw Error(fmt::format("{} is \"{}\", which is no whole number", column, row[column]),
              "save the table without separators between thousands");
}

bool read_llama_csv_table(const Output& output, Tests& tests) {
  return for_each_table_row(output, {"avg_ts", "model_type", "n_prompt", "n_gen"}, [&](const TableRow& row) {
    row.require_whole();
    if (row["model_type"].empty()) return;  // a spreadsheet's row of totals
    const std::string test = test_name(tokens(row, "n_prompt"), tokens(row, "n_gen"), tokens(row, "n_depth"));
    add_table_row(row, fmt::format("{} {}", row["model_type"], test),
                  {{row.number("avg_ts")}, {row.number("avg_ns")}, row.number("avg_ns")}, tests);
  });
}

bool read_markdown(const Output& output, Tests& tests) {
  return for_each_table_row(output, {"t/s", "model", "test"}, [&](const TableRow& row) {
    // Where a test fails, its log breaks into the table, and the row has no result.
    if (row.cells.size() != row.columns.size() && !contains(row.cells.back(), "±")) return;
    row.require_whole();
    std::string test(row["test"]);
    if (test.starts_with("pp ") || test.starts_with("tg ")) test.erase(2, 1);  // before May 2024
    const std::string_view rate = split_amount(row["t/s"]).number;
    add_table_row(row, fmt::format("{} {}", row["model"], test),
                  {.rates = {read_number(rate).value_or(no_number)}, .rate_step = step_of(rate)}, tests);
  });
}

}  // namespace

void read_llama_bench(const Output& output, Collector& found) {
  Tests tests;
  if (!read_llama_json(output, tests) && !read_llama_csv_table(output, tests) &&
      !read_markdown(output, tests))
    return;
  found.claim();
  const auto names = case_names(tests.keys);
  const Metric rate{"rate", parse_unit("tok/s"), Role::main};
  const Metric time{"time", parse_unit("ns")};
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Test& test = tests.results[index];
    for (const double value : test.rates) found.add(names[index], rate, value, test.rate_step);
    for (const double value : test.nanoseconds) found.add(names[index], time, value);
    found.add(names[index], {"mean", time.unit}, test.mean_nanoseconds);
  }
}

}  // namespace culprit::formats

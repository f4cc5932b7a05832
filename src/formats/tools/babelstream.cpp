// BabelStream's table and its CSV. The bandwidth decides, since the times have few digits.

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// From "MBytes/sec", "GiB/s", "max_mibytes_per_sec" or "max_MB_per_sec".
std::optional<Metric> stream_bandwidth(std::string_view title) {
  static const RE2 form(R"((?i)(?:max_)?([kmgt]i?)b(?:ytes)?(?:/|_per_)s(?:ec)?)");
  std::string prefix;
  if (!full_match(title, form, &prefix)) return std::nullopt;
  return Metric{"bandwidth", parse_unit(lower_case(prefix) + "b/s"), Role::main};
}

struct StreamCases {
  Collector& found;
  std::vector<std::string> names;

  void add(std::string name, const Metric& bandwidth, double value, double step, double least, double mean) {
    found.add(name, bandwidth, value, step);
    found.add(name, {"min", parse_unit("s")}, least);
    found.add(name, {"mean", parse_unit("s")}, mean);
    names.push_back(std::move(name));
  }
};

void read_stream_table(const Output& output, StreamCases& cases) {
  static const RE2 header(R"(Function +(\S+) +Min \(sec\) +Max +Average)"),
      size(R"(Array size: ([\d.]+) (\w+).*)");
  // A wide bandwidth touches the next cell, but always has three decimals.
  static const RE2 row(R"((\S+) +(\d+\.\d{3}|[\d.]+ |inf) *(\d+\.\d+) +\d+\.\d+ +(\d+\.\d+))");
  std::optional<Metric> bandwidth;
  std::string precision, amount, unit;
  output.for_each_line([&](std::string_view line) {
    std::string word, value, least, mean;
    if (line.starts_with("Precision: ")) precision = fmt::format(" {}", trim(line.substr(10)));
    if (line.starts_with("Array size: ")) full_match(line, size, &amount, &unit);
    if (line.starts_with("Function") && full_match(line, header, &word)) bandwidth = stream_bandwidth(word);
    if (!bandwidth || !full_match(line, row, &word, &value, &least, &mean)) return;
    value = trim(value);
    cases.add(word + precision + (amount.empty() ? "" : " " + amount + unit), *bandwidth,
              parse_number(value).value_or(no_number), step_of(value),
              parse_number(least).value_or(no_number), parse_number(mean).value_or(no_number));
  });
}

}  // namespace

void read_babelstream(const Output& output, Collector& found) {
  static const RE2 mark(R"(Min \(sec\)|(?i:min_runtime))", RE2::Latin1);
  if (!partial_match(output.text(), mark)) return;
  StreamCases cases{found};
  read_stream_table(output, cases);
  for_each_table_row(output, {"function", "n_elements", "sizeof", "min_runtime"}, [&](const TableRow& row) {
    if (row["function"] == "phase" || row["function"] == "Init" || row["function"] == "Read") return;
    row.require_whole();
    for (const auto& title : row.columns) {
      const auto bandwidth = stream_bandwidth(title);
      if (!bandwidth) continue;
      cases.add(fmt::format("{} {} n={}", row["function"], row["sizeof"] == "4" ? "float" : "double",
                            row["n_elements"]),
                *bandwidth, row.number(title), 0, row.number("min_runtime"), row.number("avg_runtime"));
    }
  });
  // Each kernel works on what the others wrote, so one wrong array spoils all. The sum is Dot's alone.
  static const RE2 complaint(R"((?:Validation failed|FAILED validation)(?: o[nf] (\w+))?)", RE2::Latin1);
  bool has_wrong_sum = false, has_wrong_array = false;
  re2::StringPiece rest(output.text().data(), output.text().size());
  for (std::string what; RE2::FindAndConsume(&rest, complaint, &what);)
    (what == "sum" ? has_wrong_sum : has_wrong_array) = true;
  for (const auto& name : cases.names) {
    if (has_wrong_array || (has_wrong_sum && name.starts_with("Dot")))
      found.fail(name, "its validation failed");
  }
}

}  // namespace culprit::formats

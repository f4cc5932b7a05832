// hyperfine: its JSON, its CSV, and the summary that it prints by default. The whole process's time decides.

#include <array>
#include <span>

#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/table.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

constexpr std::array statistics = {"min", "mean", "user", "system"};

void read_result(const std::string& name, Json result, Collector& found) {
  for (const Json code : result["exit_codes"].items()) {
    if (code.numeric() == 0) continue;
    return found.fail(name, code.number() ? "exit code " + code.text() : "it was killed by a signal");
  }
  const Unit seconds = parse_unit("s");
  auto times = result["times"].items();
  if (times.empty()) times = {result[result.has("median") ? "median" : "mean"]};
  for (const Json time : times) found.add(name, {"time", seconds, Role::main}, time.numeric());
  for (const char* field : statistics) found.add(name, {field, seconds}, result[field].numeric());
  for (const Json bytes : result["memory_usage_byte"].items())
    found.add(name, {"memory", parse_unit("B")}, bytes.numeric());
}

void read_hyperfine_json(const Output& output, Collector& found) {
  output.refuse_broken_json("hyperfine", {"\"results\"", "\"command\"", "\"mean\""});
  for (const Json document : output.documents()) {
    Namesakes namesakes;
    for (const Json result : document["results"].items()) {
      if (result.has("command") && (result.has("mean") || result.has("times")))
        read_result(namesakes.next(result["command"].string()), result, found);
    }
  }
}

void read_hyperfine_csv_table(const Output& output, Collector& found) {
  const Unit seconds = parse_unit("s");
  for_each_table_row(output, {"command", "mean", "median", "user", "system"}, [&](const TableRow& row) {
    row.require_whole();
    found.add(row["command"], {"time", seconds, Role::main}, row.number("median"));
    for (const char* field : statistics) found.add(row["command"], {field, seconds}, row.number(field));
  });
}

// With --ignore-failure, a warning among the lines after a command's times is all that tells of it.
bool has_failed(std::span<const std::string_view> following) {
  for (const std::string_view line : following.first(std::min<std::size_t>(following.size(), 5))) {
    if (line.starts_with("Benchmark ")) break;
    if (contains(line, "Ignoring non-zero exit code")) return true;
  }
  return false;
}

void read_hyperfine_summary(const Output& output, Collector& found) {
  static const RE2 title(R"(Benchmark #?(\d+): (.+))", RE2::Latin1);
  static const RE2 timed(
      R"(Time \((?:mean|abs) [^)]*\): +([\d.]+) (\S+) .*\[User: ([\d.]+) (\S+), System: ([\d.]+) (\S+)\])");
  std::string name;
  Namesakes namesakes;
  const std::span lines(output.lines());
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (int place = 0;
        lines[index].starts_with("Benchmark ") && full_match(lines[index], title, &place, &name)) {
      if (place == 1) namesakes = {};
      name = namesakes.next(name);
    }
    std::string time;
    std::string user;
    std::string system;
    std::string time_unit;
    std::string user_unit;
    std::string system_unit;
    if (name.empty() ||
        !full_match(lines[index], timed, &time, &time_unit, &user, &user_unit, &system, &system_unit))
      continue;
    if (has_failed(lines.subspan(index + 1))) {
      found.fail(name, "its exit code was not 0");
      continue;
    }
    found.add(name, {"time", parse_unit(time_unit), Role::main}, time);
    found.add(name, {"user", parse_unit(user_unit)}, user);
    found.add(name, {"system", parse_unit(system_unit)}, system);
  }
}

}  // namespace

void read_hyperfine(const Output& output, Collector& found) {
  for (const auto read : {read_hyperfine_json, read_hyperfine_csv_table, read_hyperfine_summary}) {
    if (!found.claimed()) read(output, found);
  }
}

}  // namespace culprit::formats

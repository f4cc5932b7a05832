// hyperfine: its JSON, and the summary that it prints by default. The whole process's time decides.

#include <re2/re2.h>

#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

void read_result(Json result, Collector& found) {
  const std::string_view name = result["command"].string();
  for (const Json code : result["exit_codes"].items()) {
    if (code.numeric() == 0) continue;
    return found.note(name, "failed",
                      code.number() ? "exit code " + code.text() : "it was killed by a signal");
  }
  const Unit seconds = parse_unit("s");
  auto times = result["times"].items();
  if (times.empty()) times = {result[result.has("median") ? "median" : "mean"]};
  for (const Json time : times) found.add(name, {"time", seconds, Role::main}, time.numeric());
  for (const char* field : {"min", "mean", "user", "system"})
    found.add(name, {field, seconds}, result[field].numeric());
  for (const Json bytes : result["memory_usage_byte"].items())
    found.add(name, {"memory", parse_unit("B")}, bytes.numeric());
}

void read_json(const Output& output, Collector& found) {
  output.refuse_broken_json("hyperfine", {"\"results\"", "\"command\"", "\"mean\""});
  for (const Json document : output.documents()) {
    for (const Json result : document["results"].items()) {
      if (result.has("command") && (result.has("mean") || result.has("times"))) read_result(result, found);
    }
  }
}

void read_summary(const Output& output, Collector& found) {
  static const RE2 title(R"(Benchmark #?\d+: (.+))", RE2::Latin1);
  static const RE2 timed(
      R"(Time \((?:mean|abs) [^)]*\): +([\d.]+) (\S+) .*\[User: ([\d.]+) (\S+), System: ([\d.]+) (\S+)\])");
  std::string name;
  for (const std::string_view line : output.lines()) {
    if (line.starts_with("Benchmark ")) RE2::FullMatch(line, title, &name);
    double time = 0;
    double user = 0;
    double system = 0;
    std::string time_unit;
    std::string user_unit;
    std::string system_unit;
    if (name.empty() ||
        !RE2::FullMatch(line, timed, &time, &time_unit, &user, &user_unit, &system, &system_unit))
      continue;
    found.add(name, {"time", parse_unit(time_unit), Role::main}, time);
    found.add(name, {"user", parse_unit(user_unit)}, user);
    found.add(name, {"system", parse_unit(system_unit)}, system);
  }
}

}  // namespace

void read_hyperfine(const Output& output, Collector& found) {
  read_json(output, found);
  if (!found.claimed()) read_summary(output, found);
}

}  // namespace culprit::formats

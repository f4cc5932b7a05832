// What Julia's @btime and @benchmark print. The time decides: @btime's minimum, @benchmark's median.
// Neither prints a name, so results are numbered, unless a label stands before @btime's on its line.

#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// One figure of a trial. The pattern's groups are the number and its unit.
struct Figure {
  const char* metric;
  RE2 pattern;
};

void read_trial_line(std::string_view line, const std::string& name, Collector& found) {
  static const std::array<Figure, 5> figures = {{
      {"time",
       RE2(R"(^(?:Time +\(median\):|median time:|Single result which took|time:) +([\d.]+) (\S*s)\b)")},
      {"min", RE2(R"(^(?:Range \(min . max\):|minimum time:) +([\d.]+) (\S*s)\b)")},
      {"mean", RE2(R"(^(?:Time +\(mean . .\):|mean time:) +([\d.]+) (\S*s)\b)")},
      {"bytes", RE2(R"(^(?:[Mm]emory estimate:|with a memory estimate of|memory:) +([\d.]+) (\w+))")},
      {"allocations", RE2(R"((?:allocs estimate:|^allocs:|^with a memory .* over) +(\d+)())")},
  }};
  for (const Figure& figure : figures) {
    double value = 0;
    std::string unit;
    if (!RE2::PartialMatch(line, figure.pattern, &value, &unit)) continue;
    const Role role = &figure == &figures.front() ? Role::main : Role::extra;
    found.add(name, unit.empty() ? allocations_metric() : Metric{figure.metric, parse_unit(unit), role},
              value);
  }
}

// Whether the line is @btime's. `count` numbers those without a label.
bool read_btime(std::string_view line, int& count, Collector& found) {
  static const RE2 btime(R"((?:(\pL.*?):? +|.* )?([\d.]+) (ns|.s|s) \((\d+) allocations?: ([\d.]+) (\w+)\))");
  std::string name;
  std::string time_unit;
  std::string size_unit;
  double time = 0;
  double allocations = 0;
  double size = 0;
  if (!contains(line, " allocation") ||
      !RE2::FullMatch(line, btime, &name, &time, &time_unit, &allocations, &size, &size_unit)) {
    return false;
  }
  if (name.empty()) name = fmt::format("btime #{}", ++count);
  found.add(name, {"time", parse_unit(time_unit), Role::main}, time);
  found.add(name, {"bytes", parse_unit(size_unit)}, size);
  found.add(name, allocations_metric(), allocations);
  return true;
}

}  // namespace

void read_julia_text(const Output& output, Collector& found) {
  constexpr int longest_trial = 10;  // lines after the title
  int btimes = 0;
  int trials = 0;
  int lines_left = 0;
  for (const std::string_view line : output.lines()) {
    if (contains(line, "BenchmarkTools.Trial:") || contains(line, "BenchmarkTools.TrialEstimate:")) {
      ++trials;
      lines_left = longest_trial;
    } else if (!read_btime(line, btimes, found) && lines_left > 0) {
      --lines_left;
      read_trial_line(line, fmt::format("trial #{}", trials), found);
    }
  }
}

}  // namespace culprit::formats

// What Julia's @btime and @benchmark print. The time decides: @btime's minimum, @benchmark's median.
// Neither prints a name, so results are numbered, unless a label stands before @btime's on its line.
// println() shortens a trial to its minimum, and a group to a tree of those.

#include <array>

#include <fmt/core.h>

#include "base/error.hpp"
#include "formats/match.hpp"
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
    std::string value;
    std::string unit;
    if (!partial_match(line, figure.pattern, &value, &unit)) continue;
    const Role role = &figure == &figures.front() ? Role::main : Role::extra;
    if (unit.empty())
      found.add(name, allocations_metric(), read_number(value).value_or(no_number));
    else
      found.add(name, {figure.metric, parse_unit(unit), role}, value);
  }
}

// Whether the line is @btime's. `count` numbers those without a label.
bool read_btime(std::string_view line, int& count, Collector& found) {
  static const RE2 btime(R"((?:(\pL.*?):? +|.* )?([\d.]+) (ns|.s|s) \((\d+) allocations?: ([\d.]+) (\w+)\))");
  std::string name;
  std::string time_unit;
  std::string size_unit;
  std::string time;
  double allocations = 0;
  std::string size;
  if (!contains(line, " allocation") ||
      !full_match(line, btime, &name, &time, &time_unit, &allocations, &size, &size_unit)) {
    return false;
  }
  if (name.empty()) name = fmt::format("btime #{}", ++count);
  found.add(name, {"time", parse_unit(time_unit), Role::main}, time);
  found.add(name, {"bytes", parse_unit(size_unit)}, size);
  found.add(name, allocations_metric(), allocations);
  return true;
}

// Reads `Trial(1.2 ms)`, alone or as `"key" => Trial(1.2 ms)` in a group.
class ShortTrials {
 public:
  // Whether the line is of that form. `count` numbers the trials that have no key.
  bool read(std::string_view line, int& count, Collector& found) {
    static const RE2 group(R"((?:(.+) => |.* )?(\d+)-element BenchmarkTools\.BenchmarkGroup:)");
    static const RE2 trial(R"((?:(.+) => |.* )?Trial(?:Estimate)?\(([\d.]+) (ns|.s|s)\))");
    if (line == "⋮" && !open_.empty()) {
      found.note("", "Julia printed only some of a group's results: BenchmarkTools.save writes them all");
      open_.pop_back();
      return true;
    }
    std::string key;
    std::string unit;
    std::size_t size = 0;
    std::string time;
    if (line.ends_with("BenchmarkGroup:") && full_match(line, group, &key, &size)) {
      if (key.empty()) open_.clear();
      std::string path = enter(key);
      if (open_.size() == deepest_group) throw Error("the groups nest too deeply");
      if (size > 0) open_.push_back({std::move(path), size});
      return true;
    }
    if (!contains(line, "Trial") || !full_match(line, trial, &key, &time, &unit)) return false;
    found.add(key.empty() ? fmt::format("trial #{}", ++count) : enter(key),
              {"time", parse_unit(unit), Role::main}, time);
    return true;
  }

 private:
  static constexpr std::size_t deepest_group = 100;

  struct Group {
    std::string path;
    std::size_t members_left;
  };

  // The next member's name, as in the JSON.
  std::string enter(std::string_view key) {
    if (key.size() > 2 && key.starts_with('"') && key.ends_with('"')) key = key.substr(1, key.size() - 2);
    if (open_.empty()) return std::string(key);
    const std::string& parent = open_.back().path;
    std::string path = fmt::format("{}{}{}", parent, parent.empty() ? "" : "/", key);
    check_name(path);
    if (--open_.back().members_left == 0) open_.pop_back();
    return path;
  }

  std::vector<Group> open_;  // those with members still to come, outermost first
};

}  // namespace

void read_julia_text(const Output& output, Collector& found) {
  constexpr int longest_trial = 10;  // lines after the title
  int btimes = 0;
  int trials = 0;
  int lines_left = 0;
  ShortTrials short_trials;
  output.for_each_line([&](std::string_view line) {
    if (contains(line, "BenchmarkTools.Trial:") || contains(line, "BenchmarkTools.TrialEstimate:")) {
      ++trials;
      lines_left = longest_trial;
    } else if (!read_btime(line, btimes, found) && !short_trials.read(line, trials, found) &&
               lines_left > 0) {
      --lines_left;
      read_trial_line(line, fmt::format("trial #{}", trials), found);
    }
  });
}

}  // namespace culprit::formats

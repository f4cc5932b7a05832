// Go's benchmark lines: a name, a count of iterations, then pairs of value and unit. ns/op decides.

#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

using Words = std::span<const std::string_view>;

// Go's rule for test names: no lower-case letter follows the prefix.
bool is_benchmark_name(std::string_view word) {
  constexpr std::string_view prefix = "Benchmark";
  return word.starts_with(prefix) &&
         (word == prefix || word[prefix.size()] < 'a' || word[prefix.size()] > 'z');
}

bool is_result(Words words) {
  if (words.size() < 3 || words.size() % 2 == 0 ||
      words[0].find_first_not_of("0123456789") != std::string_view::npos)
    return false;
  for (std::size_t index = 1; index < words.size(); index += 2) {
    if (!parse_number(words[index]) && !same_word(words[index], "NaN") && !words[index].ends_with("Inf"))
      return false;
  }
  return true;
}

Metric metric_for(std::string_view unit) {
  if (unit == "ns/op" || unit == "sec/op") return {"time", parse_unit(unit), Role::main};
  if (unit == "B/op") return {"bytes", parse_unit(unit)};
  if (unit == "MB/s") return {"rate", parse_unit(unit)};
  if (unit == "allocs/op") return allocations_metric();
  return {std::string(unit), parse_unit(unit), Role::fallback};
}

}  // namespace

void read_go_bench(const Output& output, Collector& found) {
  std::string_view package;
  std::string_view waiting;  // a benchmark that prints parts its name from its result
  const auto case_name = [&](std::string_view name) {
    return package.empty() ? std::string(name) : fmt::format("{} {}", package, name);
  };
  for (const std::string_view line : output.lines()) {
    if (line.starts_with("pkg:")) package = trim(line.substr(4));
    if (const auto mark = line.find("--- "); mark != std::string_view::npos) {
      const auto words = split_words(line.substr(mark));
      if (words.size() >= 3 && (words[1] == "FAIL:" || words[1] == "SKIP:") && is_benchmark_name(words[2])) {
        found.note(case_name(words[2]), words[1] == "FAIL:" ? "failed" : "was skipped");
        waiting = {};
      }
    }
    if (waiting.empty() && !line.starts_with("Benchmark")) continue;
    const auto all_words = split_words(line);
    Words words = all_words;
    if (is_benchmark_name(words.front())) {
      waiting = words.front();
      words = words.subspan(1);
    }
    // Without a name on its line, only the usual unit tells a result from a log.
    const bool named = words.size() < all_words.size() && waiting != "Benchmark";
    if (waiting.empty() || !is_result(words) || !(named || contains(line, "/op"))) continue;
    const std::string name = case_name(std::exchange(waiting, {}));
    for (std::size_t index = 1; index < words.size(); index += 2) {
      found.add(name, metric_for(words[index + 1]), parse_number(words[index]).value_or(no_number));
    }
  }
}

}  // namespace culprit::formats

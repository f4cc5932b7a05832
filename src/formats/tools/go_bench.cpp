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

Metric go_metric(std::string_view unit) {
  if (unit == "ns/op" || unit == "sec/op") return {"time", parse_unit(unit), Role::main};
  if (unit == "B/op") return {"bytes", parse_unit(unit)};
  if (unit == "MB/s") return {"rate", parse_unit(unit)};
  if (unit == "allocs/op") return allocations_metric();
  return {std::string(unit), parse_unit(unit), Role::fallback};
}

class Reader {
 public:
  explicit Reader(Collector& found) : found_(found) {}

  void read(std::string_view line) {
    if (line.starts_with("pkg:")) package_ = trim(line.substr(4));
    if (const auto mark = line.find("--- "); mark != std::string_view::npos)
      read_verdict(split_words(line.substr(mark)));
    if (running_.empty() && !line.starts_with("Benchmark")) return;
    const auto words = split_words(line);
    const bool named = is_benchmark_name(words.front());
    if (named) running_ = words.front();
    // Without a real name on its line, only the usual unit tells a result from a log.
    if (running_.empty() || !(contains(line, "/op") || (named && running_ != "Benchmark"))) return;
    if (const Words rest = Words(words).subspan(named ? 1 : 0); is_result(rest)) add_result(rest);
  }

 private:
  [[nodiscard]] std::string case_name(std::string_view name) const {
    return package_.empty() ? std::string(name) : fmt::format("{} {}", package_, name);
  }

  // "--- FAIL: BenchmarkSort-8"
  void read_verdict(Words words) {
    if (words.size() < 3 || (words[1] != "FAIL:" && words[1] != "SKIP:") || !is_benchmark_name(words[2]))
      return;
    found_.note(case_name(words[2]), words[1] == "FAIL:" ? "failed" : "was skipped");
    running_ = {};
  }

  void add_result(Words words) {
    const std::string name = case_name(std::exchange(running_, {}));
    for (std::size_t index = 1; index < words.size(); index += 2) {
      found_.add(name, go_metric(words[index + 1]), parse_number(words[index]).value_or(no_number));
    }
  }

  Collector& found_;
  std::string_view package_;
  std::string_view running_;  // What a benchmark prints comes between its name and its result.
};

}  // namespace

void read_go_bench(const Output& output, Collector& found) {
  Reader reader(found);
  for (const std::string_view line : output.lines()) reader.read(line);
}

}  // namespace culprit::formats

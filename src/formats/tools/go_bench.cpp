// Go's benchmark lines: a name, a count of iterations, then pairs of value and unit. ns/op decides.

#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/match.hpp"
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

  // A benchmark that fails at its first iteration is named without the "-8" that its result would have.
  void add_failures() {
    const auto endings = common_endings();
    for (const std::string& name : failed_) {
      if (const auto ending = split_ending(name).second; !ending.empty() && endings.contains(ending)) {
        found_.fail(name);
      } else {
        for (const std::string& usual : endings) found_.fail(name + usual);
      }
    }
  }

 private:
  // "BenchmarkSort" and "-8", which is the number of processors.
  static std::pair<std::string, std::string> split_ending(const std::string& name) {
    static const RE2 form(R"((.*)(-\d+))", RE2::Latin1);
    std::pair<std::string, std::string> parts{name, ""};
    full_match(name, form, &parts.first, &parts.second);
    return parts;
  }

  // The endings that every benchmark with a result has, which are several with -cpu 1,4.
  [[nodiscard]] std::set<std::string> common_endings() const {
    std::map<std::string, std::set<std::string>> endings;
    for (const std::string& name : measured_) {
      const auto [stem, ending] = split_ending(name);
      endings[stem].insert(ending);
    }
    auto common = endings.empty() ? std::set<std::string>() : endings.begin()->second;
    for (const auto& one : endings)
      std::erase_if(common, [&](const std::string& ending) { return !one.second.contains(ending); });
    if (common.empty()) common.insert("");
    return common;
  }

  [[nodiscard]] std::string case_name(std::string_view name) const {
    return package_.empty() ? std::string(name) : fmt::format("{} {}", package_, name);
  }

  // "--- FAIL: BenchmarkSort-8"
  void read_verdict(Words words) {
    if (words.size() < 3 || (words[1] != "FAIL:" && words[1] != "SKIP:") || !is_benchmark_name(words[2]))
      return;
    if (words[1] == "FAIL:")
      failed_.push_back(case_name(words[2]));
    else
      found_.note(case_name(words[2]), "was skipped");
    running_ = {};
  }

  void add_result(Words words) {
    const std::string name = case_name(std::exchange(running_, {}));
    measured_.insert(name);
    for (std::size_t index = 1; index < words.size(); index += 2) {
      found_.add(name, go_metric(words[index + 1]), words[index]);
    }
  }

  Collector& found_;
  std::set<std::string> measured_;
  std::vector<std::string> failed_;
  std::string_view package_;
  std::string_view running_;  // What a benchmark prints comes between its name and its result.
};

}  // namespace

void read_go_bench(const Output& output, Collector& found) {
  Reader reader(found);
  for (const std::string_view line : output.lines()) reader.read(line);
  reader.add_failures();
}

}  // namespace culprit::formats

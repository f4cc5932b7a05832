#include "formats/direction.hpp"

#include <string>

#include <fmt/core.h>

#include "formats/match.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// In lower case, with one space between the words and "per" for a slash: "tokensPerSec" and "tokens/sec"
// are both "tokens per sec".
std::string as_words(std::string_view name) {
  static const RE2 hump("([a-z]{2})([A-Z])");
  static const RE2 slash("/");
  static const RE2 gap(R"([^\pL\pN]+)");
  std::string text(name);
  RE2::GlobalReplace(&text, hump, R"(\1 \2)");
  RE2::GlobalReplace(&text, slash, " per ");
  RE2::GlobalReplace(&text, gap, " ");
  if (text.ends_with(' ')) text.pop_back();
  return lower_case(text.starts_with(' ') ? text.substr(1) : text);
}

// The patterns match whole words of as_words().
constexpr const char* cost_words =
    "(?:run|wall|cpu|gpu|real)?times?|duration|elapsed|latency|latencies|delay|ttft|tpot|itl|overhead|"
    "slow ?down|slower|stalls?|miss|misses|faults?|errors?|failures?|loss|drops?";
constexpr const char* speed_words =
    "[a-z]*(?:throughput|bandwidth|flops|speed)|goodput|bw|speed ?ups?|faster|(?:bit|frame|hash)?rate|"
    "[kmgtp]?(?:f?lups|teps|iops|[fqrswt]ps)|[kmgtp](?:ops|ups|cups|ips|pps|bps)|ips|pps|ipc|sypd";
// These are costs too, unless they only say what a speed counts: "bandwidth gb".
constexpr const char* amount_words =
    "[num]s|[num]?secs?|(?:nano|micro|milli)?seconds?|minutes|hours|days|ticks|cycles?|clocks|cpi|bytes|"
    "[kmgt]i?b|mem|memory|rss|allocs?|allocations?|mallocs|instructions|insns|instrs|calls|syscalls|launches|"
    "spills|registers|energy|power|[mk]?j|joules?|[mk]?wh?|watts?";

// The last word that tells wins: "bandwidth test time" is a time.
std::optional<Better> direction_of_noun(const std::string& words, bool at_the_end) {
  static const RE2 telling(
      fmt::format(R"((?:.* )?(?:({})|{})\d*(?: (?:{}))?( .*)?)", cost_words, speed_words, amount_words));
  static const RE2 amount(fmt::format(R"((?:.* )?(?:{})( .*)?)", amount_words));
  std::string cost;
  std::string rest;
  if (full_match(words, telling, &cost, &rest) && (!at_the_end || rest.empty()))
    return cost.empty() ? Better::higher : Better::lower;
  if (full_match(words, amount, &rest) && (!at_the_end || rest.empty())) return Better::lower;
  return std::nullopt;
}

std::optional<Better> direction_of_words(const std::string& words, bool at_the_end) {
  // Work for a cost is a speed, however many other things it is divided by.
  static const RE2 per_cost(
      R"(\bper (?:.* )?(?:[num]?s|[num]?secs?|seconds?|min|minute|h|hr|hour|day|cycle|clock|clk|j|joule|w|watt)\b)"
      R"(|\b(?:toks?|tokens|[kmgt]i?b|img|images|samples|items|ops|req|[kmgt]?flops?) (?:s|sec)$)");
  static const RE2 wall_per_simulated(
      R"(\b(?:s|secs?|seconds?|min|minutes?|h|hrs?|hours?|days?) per [fpnum]s$)");
  static const RE2 bad_rate(R"(\b(?:miss|error|fail|failure|fault|loss|drop|stall)(?:e?s)? (?:rate|per)\b)");
  if (partial_match(words, wall_per_simulated) || partial_match(words, bad_rate)) return Better::lower;
  if (partial_match(words, per_cost)) return Better::higher;
  if (const auto divided = direction_of_noun(words.substr(0, words.find(" per ")), at_the_end))
    return divided;
  // The slash of "read/throughput" divides nothing.
  return direction_of_noun(words, at_the_end) == Better::higher ? std::optional(Better::higher)
                                                                : std::nullopt;
}

// A case is named after what it runs, so only the end of its name tells: "bandwidth_test" may be a time.
std::optional<Better> direction_of_case(std::string_view name) {
  static const RE2 per_time(R"((?i).*(/|per[ _-]?)(s|secs?|seconds?|min|hour|day)\b.*)");
  static const RE2 function("(?i)^(test|bm|bench)_|^Benchmark[A-Z]|::test");
  if (partial_match(name, function)) return std::nullopt;
  if (names_a_speed_up(name)) return Better::higher;
  // Other slashes are those of a path, as in "gemm/w/64".
  if (!full_match(name, per_time)) name.remove_prefix(name.rfind('/') + 1);
  return direction_of_words(as_words(name), true);
}

std::optional<Better> direction_of_unit(std::string_view text) {
  const Quantity quantity = parse_unit(text).quantity;
  if (quantity == Quantity::rate || text == "OPS") return Better::higher;
  if (quantity != Quantity::other) return Better::lower;
  return text.empty() ? std::nullopt : direction_of_words(as_words(text), false);
}

bool is_factor(std::string_view unit) { return unit == "x" || unit == "X" || unit == "\u00d7"; }

}  // namespace

std::optional<Better> direction_of(std::string_view unit, std::string_view metric,
                                   std::string_view case_name) {
  if (const auto direction = direction_of_unit(unit)) return direction;
  const bool nameless = metric.empty() || metric == unit || metric == "value";
  const auto direction = nameless ? direction_of_case(case_name) : direction_of_unit(metric);
  return direction || !is_factor(unit) ? direction : Better::higher;
}

bool is_known_unit(std::string_view text) {
  if (parse_unit(text).quantity != Quantity::other || is_factor(text)) return true;
  // "throughput" tells a direction too, but is no unit.
  static const RE2 shape(R"((?i)\pL\S*(ps|/\S+| per .+|_per_\S+)|ipc|sypd)");
  return full_match(text, shape) && (contains(text, "/") ? direction_of_unit(text).has_value()
                                                         : direction_of_unit(text) == Better::higher);
}

bool names_a_speed_up(std::string_view name) {
  static const RE2 speed_up("(?i)speed[ _-]?up");
  return partial_match(name, speed_up);
}

bool is_wrong_unit_for(std::string_view name, const Unit& unit) {
  if (unit.quantity == Quantity::other) return false;
  return unit.quantity == Quantity::rate ? names_a_speed_up(name) : direction_of_case(name) == Better::higher;
}

}  // namespace culprit::formats

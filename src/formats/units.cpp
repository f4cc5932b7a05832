#include "formats/units.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

using Scales = std::map<std::string_view, double>;

std::optional<double> look_up(const Scales& scales, std::string_view name) {
  const auto found = scales.find(name);
  return found == scales.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> seconds_in(std::string_view text) {
  // Both the micro sign and the Greek letter are in use.
  static const Scales scales = {{"ps", 1e-12},
                                {"ns", 1e-9},
                                {"nsec", 1e-9},
                                {"nanosecond", 1e-9},
                                {"nano", 1e-9},
                                {"us", 1e-6},
                                {"\u00b5s", 1e-6},
                                {"\u03bcs", 1e-6},
                                {"usec", 1e-6},
                                {"\u00b5sec", 1e-6},
                                {"microsecond", 1e-6},
                                {"micro", 1e-6},
                                {"ms", 1e-3},
                                {"msec", 1e-3},
                                {"millisecond", 1e-3},
                                {"milli", 1e-3},
                                {"s", 1},
                                {"sec", 1},
                                {"second", 1},
                                {"min", 60},
                                {"minute", 60},
                                {"picosecond", 1e-12},
                                {"h", 3600},
                                {"hr", 3600},
                                {"hour", 3600}};
  std::string name = lower_case(text);
  if (name.size() > 3 && name.ends_with('s')) name.pop_back();
  return look_up(scales, name);
}

std::optional<double> bytes_in(std::string_view text) {
  static const Scales scales = {{"b", 1},        {"byte", 1},     {"bytes", 1},   {"kb", 1e3},
                                {"mb", 1e6},     {"gb", 1e9},     {"tb", 1e12},   {"kib", 0x1p10},
                                {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}};
  const bool bits = text.size() > 1 && text.ends_with('b') && text != lower_case(text);  // "Gb"
  return bits ? std::nullopt : look_up(scales, lower_case(text));
}

// Something that is counted, such as "Mops", as a plain noun and the worth of its prefix.
Unit counted(std::string_view text) {
  static const Scales prefixes = {{"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"t", 1e12}, {"p", 1e15}};
  static const std::map<std::string_view, std::string_view> nouns = {
      {"op", "ops"},       {"ops", "ops"},         {"flop", "FLOP"},  {"flops", "FLOP"},
      {"tok", "tok"},      {"toks", "tok"},        {"token", "tok"},  {"tokens", "tok"},
      {"item", "items"},   {"items", "items"},     {"it", "iter"},    {"iter", "iter"},
      {"iters", "iter"},   {"iterations", "iter"}, {"req", "req"},    {"reqs", "req"},
      {"requests", "req"}, {"elem", "elem"},       {"elems", "elem"}, {"b", "bit"},
      {"bit", "bit"},      {"bits", "bit"},        {"hz", ""},        {"", ""}};
  if (const auto bytes = bytes_in(text)) return {"B", Quantity::size, *bytes};
  const std::string name = lower_case(text);
  if (const auto noun = nouns.find(name); noun != nouns.end()) return {std::string(noun->second)};
  const auto prefix = look_up(prefixes, name.substr(0, 1));
  const auto noun = nouns.find(name.substr(1));
  // A "t" alone is llama.cpp's token, not a tera.
  if (!prefix || noun == nouns.end() || name == "t") return {std::string(text)};
  return {std::string(noun->second), Quantity::other, *prefix};
}

Unit rate_of(std::string_view what, double seconds) {
  const Unit amount = counted(what);
  return {(amount.name.empty() ? "1" : amount.name) + "/s", Quantity::rate, amount.scale / seconds};
}

// A rate that is written without a slash: "GFLOPS", "MHz", "fps", "Gbps".
std::optional<Unit> abbreviated_rate(std::string_view text) {
  static const std::map<std::string_view, std::string_view> amounts = {
      {"fps", "frames"}, {"qps", "queries"}, {"rps", "req"}, {"tps", "t"}, {"iops", "ops"}, {"tops", "Tops"}};
  const std::string name = lower_case(text);
  if (const auto amount = amounts.find(name); amount != amounts.end()) return rate_of(amount->second, 1);
  if (name.size() == 4 && name.ends_with("bps")) return rate_of(text.substr(0, 2), 1);
  if (name.ends_with("flops") || name.ends_with("hz")) return rate_of(text, 1);
  return std::nullopt;
}

// Splits "tok/s", "tokens per second" and "items_per_second". The second part is empty if there is none.
std::pair<std::string_view, std::string_view> split_ratio(std::string_view text) {
  for (const std::string_view per : {"/", " per ", "_per_"}) {
    const auto at = text.find(per);
    if (at != std::string_view::npos) return {trim(text.substr(0, at)), trim(text.substr(at + per.size()))};
  }
  return {text, {}};
}

// "hours/ns" is what a simulation costs, and no rate.
bool is_wall_per_simulated(std::string_view amount, double per_seconds) {
  const bool days = same_word(amount, "day") || same_word(amount, "days");
  return per_seconds < 1 && (days || seconds_in(amount).value_or(0) >= 1);
}

// "ns/day" is no time, and "MB/gpu/s" and "B/cycle" are no sizes.
bool divides_by_a_cost(std::string_view per) {
  static const RE2 cost(R"((?i)(.*(/| per |_per_))?(s|sec|second|min|minute|hr|hour|day|cycle|clk)(/.*)?)");
  return full_match(per, cost);
}

Unit unit_of(std::string_view text) {
  text = trim(text);
  if (text.ends_with('.') && seconds_in(text.substr(0, text.size() - 1))) text.remove_suffix(1);  // "sec."
  const auto [amount, per] = split_ratio(text);
  if (const auto seconds = seconds_in(per.substr(0, per.find('/')))) {
    return is_wall_per_simulated(amount, *seconds) ? Unit{std::string(text)} : rate_of(amount, *seconds);
  }
  if (!per.empty() && divides_by_a_cost(per)) return {std::string(text)};
  if (const auto seconds = seconds_in(amount)) return {"s", Quantity::time, *seconds};
  if (const auto bytes = bytes_in(amount)) return {"B", Quantity::size, *bytes};
  if (const auto rate = abbreviated_rate(text)) return *rate;
  return {std::string(text)};
}

}  // namespace

std::optional<Better> parse_better(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "lower") return Better::lower;
  if (word == "higher") return Better::higher;
  return std::nullopt;
}

double Unit::convert(double value) const {
  double converted = value * scale;
  if (scale == 1 || !std::isfinite(converted)) return converted;
  // A double holds 15 decimal digits faithfully, so rounding to them undoes the product's error.
  std::array<char, 32> digits{};
  const auto written =
      std::to_chars(digits.begin(), digits.end(), converted, std::chars_format::scientific, 14);
  std::from_chars(digits.data(), written.ptr, converted);
  return converted;
}

std::string Unit::metric() const {
  if (quantity == Quantity::time) return "time";
  if (quantity == Quantity::size) return "bytes";
  if (quantity == Quantity::rate) return "rate";
  return name.empty() ? "value" : name;
}

Unit parse_unit(std::string_view text) {
  // A long output asks about one unit several times on each of its lines.
  thread_local std::pair<std::string, Unit> latest{"", unit_of("")};
  if (latest.first != text) latest = {std::string(text), unit_of(text)};
  return latest.second;
}

}  // namespace culprit::formats

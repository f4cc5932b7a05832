#include "formats/words.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/match.hpp"

namespace culprit::formats {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::optional<double> read_with_comma(std::string text) {
  static const RE2 english(R"([-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?)");
  static const RE2 continental(R"([-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?)");
  const bool is_english = full_match(text, english);
  const bool is_continental = full_match(text, continental);
  if (is_english && is_continental) {
    throw Error(fmt::format("the comma in \"{}\" could mark decimals or thousands", text),
                "print numbers without commas, for example with LC_NUMERIC=C");
  }
  if (!is_english && !is_continental) return std::nullopt;
  std::erase(text, is_english ? ',' : '.');
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

bool contains_in_any_case(std::string_view text, std::string_view part) {
  const auto same_letter = [](char a, char b) { return lower_letter(a) == lower_letter(b); };
  return !std::ranges::search(text, part, same_letter).empty();
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_letter(c);
  return lower;
}

std::vector<std::string_view> split_words(std::string_view line) {
  std::vector<std::string_view> words;
  const auto* start = std::find_if_not(line.begin(), line.end(), is_blank);
  while (start != line.end()) {
    const auto* end = std::find_if(start, line.end(), is_blank);
    words.emplace_back(start, end);
    start = std::find_if_not(end, line.end(), is_blank);
  }
  return words;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  while (true) {
    const auto end = line.find(separator);
    cells.push_back(trim(line.substr(0, end)));
    if (end == std::string_view::npos) return cells;
    line.remove_prefix(end + 1);
  }
}

Amount split_amount(std::string_view text) {
  text = trim(text);
  auto end = std::min(text.find_first_not_of("0123456789.,+-eE"), text.size());
  while (end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E')) --end;  // "5elems"
  return {text.substr(0, end), trim(text.substr(end))};
}

std::optional<double> read_number(std::string_view text) {
  if (const auto number = parse_number(text)) return number;
  if (contains(text, ",")) return read_with_comma(std::string(text));
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::string word = lower_case(text);
  if (word == "nan" || word == "inf" || word == "infinity") return no_number;
  return std::nullopt;
}

double step_of(std::string_view number) {
  const auto exponent = std::min(number.find_first_of("eE"), number.size());
  const double power = exponent < number.size() ? parse_number(number.substr(exponent + 1)).value_or(0) : 0;
  number = number.substr(0, exponent);
  const auto mark = number.find_last_of(".,");
  // Of "1,234,567" and "1.234,5", only the second has decimals.
  const bool has_decimals = mark != std::string_view::npos && number.find(number[mark]) == mark;
  const double step =
      std::pow(10, power - (has_decimals ? static_cast<double>(number.size() - mark - 1) : 0));
  return std::isfinite(step) ? step : 0;
}

}  // namespace culprit::formats

#include "exchange/amounts.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/words.hpp"

namespace culprit::exchange {
namespace {

std::optional<double> read_grouped(std::string number, const RE2& form, char decimal_mark) {
  if (!RE2::FullMatch(number, form)) return std::nullopt;
  std::erase_if(number, [&](char c) { return c == ' ' || c == (decimal_mark == '.' ? ',' : '.'); });
  std::ranges::replace(number, decimal_mark, '.');
  return parse_number(number);
}

}  // namespace

Amount read_amount(std::string_view cell) {
  // Most cells are plain. Only "1.234" and its like could be a number with a comma as well.
  const auto point = cell.find('.');
  if (const auto plain = parse_number(cell);
      plain && (point == std::string_view::npos || cell.size() - point != 4)) {
    return {plain, point == std::string_view::npos ? plain : std::nullopt, {}};
  }

  static const RE2 group_space(R"((\d)[\p{Zs}'’](\d))");
  static const RE2 parts(R"(\p{Zs}*([-+]?[\d., ]*\d(?:[eE][-+]?\d+)?)\p{Zs}*(.*))");
  static const RE2 with_point(R"([-+]?(\d*|[1-9]\d{0,2}((,\d{3})+|( \d{3})+))(\.\d+)?([eE].*)?)");
  static const RE2 with_comma(R"([-+]?(\d+|[1-9]\d{0,2}((\.\d{3})+|( \d{3})+))(,\d+)?([eE].*)?)");
  std::string text(cell), number, unit;
  RE2::GlobalReplace(&text, group_space, "\\1 \\2");
  if (!RE2::FullMatch(text, parts, &number, &unit) || !(unit.empty() || formats::is_known_unit(unit)))
    return {};
  return {read_grouped(number, with_point, '.'), read_grouped(number, with_comma, ','), unit};
}

bool is_missing(std::string_view cell) {
  static const std::set<std::string, std::less<>> words{"",    "-",   "--",   "\u2013", "\u2014", "na",
                                                        "n/a", "nan", "null", "none",   "missing"};
  return cell.starts_with('#') || words.contains(formats::lower_case(cell));
}

}  // namespace culprit::exchange

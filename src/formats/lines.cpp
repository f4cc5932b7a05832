// The plainest format: NAME VALUE UNIT, one sample a line.

#include "base/text.hpp"
#include "formats/match.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

struct Fields {
  std::string_view name;
  std::string_view value;
  std::string_view unit;
};

std::optional<Fields> split_fields(std::string_view line) {
  if (line.starts_with('#') || line.size() > 2 * max_name_bytes) return std::nullopt;
  auto words = split_words(line);
  // Between tabs, a name may hold spaces.
  if (const auto tab = line.find('\t'); words.size() > 3 && tab != std::string_view::npos) {
    words = split_words(line.substr(tab));
    words.insert(words.begin(), trim(line.substr(0, tab)));
  }
  if (words.size() == 3) return Fields{words[0], words[1], words[2]};
  if (words.size() != 2) return std::nullopt;
  const auto [number, unit] = split_amount(words[1]);
  if (number.empty() || parse_unit(unit).quantity == Quantity::other) return std::nullopt;
  return Fields{words[0], number, unit};
}

// "Compiled 3 files" and "allocs 12 count" have the same shape. The less we know of the unit, the more
// the name must look like a name rather than the start of a sentence.
bool reads_like_a_log(const Fields& fields, const Unit& unit) {
  static const RE2 counted(
      R"((?i)counts?|allocs?|allocations?|calls|cycles|instructions|launches|ops|.*/op|[mk]?[jw])");
  static const RE2 unit_shape(R"([\pL%°][\pL\pN%/_^*-]*)");
  static const RE2 no_name(R"((?i)built|found|got|ran|sent|took|wrote|\[.*\]|\PL+)");
  static const RE2 participle(R"([A-Za-z]+[a-df-z]ed|[A-Za-z]{2,}ing)");
  static const RE2 capitalised(R"([A-Z][a-z]+)");
  if (fields.name.ends_with(':')) return true;
  if (unit.quantity == Quantity::time || unit.quantity == Quantity::rate) return false;
  if (full_match(fields.unit, counted)) return false;
  if (!full_match(fields.unit, unit_shape) || full_match(fields.name, no_name)) return true;
  const bool verb = full_match(fields.name, participle);
  const bool opens_sentence = full_match(fields.name, capitalised);
  if (unit.quantity == Quantity::size) return verb && opens_sentence;
  return verb || (opens_sentence && !contains(fields.value, "."));
}

void read_line(std::string_view line, bool named, Collector& found) {
  auto fields = split_fields(line);
  if (!fields ||
      (fields->value.find_first_of("0123456789") == std::string_view::npos && !read_number(fields->value)))
    return;
  const Unit unit = parse_unit(fields->unit);
  if (!named && reads_like_a_log(*fields, unit)) return;
  if (fields->name.ends_with(':')) fields->name.remove_suffix(1);
  const auto value = read_number(fields->value);
  if (value && !fields->name.empty()) found.add(fields->name, metric_of(unit), *value);
}

}  // namespace

void read_lines(const Output& output, bool named, Collector& found) {
  output.for_each_line([&](std::string_view line) { read_line(line, named, found); });
}

}  // namespace culprit::formats

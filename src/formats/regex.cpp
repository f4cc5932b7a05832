// Any log, read by the user's pattern.

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/readers.hpp"
#include "formats/words.hpp"

namespace culprit::formats {
namespace {

// RE2 has known (?<name>...), which most other engines write, only since 2023.
std::string with_python_groups(std::string pattern) {
  static const RE2 group(R"((^|[^\\])\(\?<(\w))");
  RE2::GlobalReplace(&pattern, group, R"(\1(?P<\2)");
  return pattern;
}

class Pattern {
 public:
  explicit Pattern(const RegexRule& rule)
      : rule_(rule), regex_("(?m)" + with_python_groups(rule.pattern), RE2::Quiet) {
    if (!regex_.ok()) {
      throw Error(fmt::format("the regex \"{}\" is not valid: {}", rule.pattern, regex_.error()),
                  "the syntax is RE2's, which has no look-around and no back-references");
    }
    for (const auto& [index, name] : regex_.CapturingGroupNames()) {
      if (name == "case" || name == "name")
        case_group_ = index;
      else if (name == "unit")
        unit_group_ = index;
      else if (name == "metric")
        metric_group_ = index;
      else
        value_groups_[index] = name == "value" ? "" : name;
    }
    if (value_groups_.empty()) value_groups_[only_unnamed_group()] = "";
    groups_.resize(static_cast<std::size_t>(regex_.NumberOfCapturingGroups()) + 1);
  }

  void read(std::string_view text, Collector& found) {
    const re2::StringPiece all(text.data(), text.size());
    std::size_t start = 0;
    while (start <= text.size() && regex_.Match(all, start, text.size(), RE2::UNANCHORED, groups_.data(),
                                                static_cast<int>(groups_.size()))) {
      add_match(found);
      start = static_cast<std::size_t>(groups_[0].data() - text.data()) +
              std::max<std::size_t>(groups_[0].size(), 1);
    }
  }

 private:
  int only_unnamed_group() const {
    const auto& named = regex_.CapturingGroupNames();
    if (regex_.NumberOfCapturingGroups() != static_cast<int>(named.size()) + 1) {
      throw Error(fmt::format("the regex \"{}\" does not say which group holds the number", rule_.pattern),
                  "name it, as in 'tok/s: (?<value>[0-9.]+)'");
    }
    int index = 1;
    while (named.contains(index)) ++index;
    return index;
  }

  std::string_view group(int index, std::string_view otherwise = {}) const {
    const auto& piece = groups_[static_cast<std::size_t>(index)];
    return index == 0 || piece.empty() ? otherwise : trim({piece.data(), piece.size()});
  }

  void add_match(Collector& found) const {
    const std::string_view case_name = group(case_group_, rule_.case_name);
    for (const auto& [index, name] : value_groups_) {
      std::string_view written = group(index);
      if (written.ends_with('.') || written.ends_with(',')) written.remove_suffix(1);  // the sentence's
      if (written.empty()) continue;
      Unit unit = parse_unit(group(unit_group_, rule_.unit));
      if (unit_group_ == 0 && is_wrong_unit_for(group(metric_group_, name), unit)) unit = {};
      // A group may have caught the unit along with the number: "5ms".
      if (const auto amount = split_amount(written); !amount.number.empty() && is_known_unit(amount.unit)) {
        unit = parse_unit(amount.unit);
        written = amount.number;
      }
      Metric metric = metric_of(unit);
      metric.name = group(metric_group_, name.empty() ? metric.name : name);
      metric.role = name.empty() ? Role::main : Role::fallback;
      metric.better = rule_.better;
      if (read_number(written))
        found.add(case_name, metric, written);
      else
        found.fail_unless_measured(case_name, "has a match that is not a number", written, metric.role);
    }
  }

  const RegexRule& rule_;
  RE2 regex_;
  int case_group_ = 0;
  int unit_group_ = 0;
  int metric_group_ = 0;
  std::map<int, std::string> value_groups_;  // with their metrics' names, if they give any
  std::vector<re2::StringPiece> groups_;
};

void drop_warmup(Reading& reading, std::size_t count) {
  if (reading.samples.size() <= count) {
    throw Error(fmt::format("{} has {}, and the warm-up drops {}", reading.case_name,
                            count_of(std::ssize(reading.samples), "sample"), count),
                "lower the warm-up, or let the benchmark run for longer");
  }
  reading.samples.erase(reading.samples.begin(), reading.samples.begin() + static_cast<long>(count));
}

}  // namespace

void check_regex(const RegexRule& rule) { const Pattern valid(rule); }

Parsed read_regex(std::string_view raw, const RegexRule& rule) {
  Collector found;
  Pattern(rule).read(plain_text(raw), found);
  if (!found.claimed()) {
    throw Error(fmt::format("the regex \"{}\" matches nothing in the output", rule.pattern),
                "save the output and try the pattern with culprit parse FILE --regex");
  }
  Parsed parsed = std::move(found).finish("regex");
  for (Reading& reading : parsed.readings) drop_warmup(reading, rule.warmup);
  return parsed;
}

}  // namespace culprit::formats

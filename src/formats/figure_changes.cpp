#include "formats/figure_changes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "formats/direction.hpp"
#include "formats/figures.hpp"

namespace culprit::formats {
namespace {

// How often noise alone may make any figure of a workload differ.
constexpr double false_difference_rate = 0.002;
constexpr std::size_t most_offered_rules = 5;

// One figure in one run.
struct Sighting {
  const std::vector<std::string>* run = nullptr;
  const LogLine* line = nullptr;
  std::size_t index = 0;

  [[nodiscard]] const Slot& slot() const { return line->slots[index]; }
  [[nodiscard]] double value() const { return slot().figure.value_or(0); }
};

// One figure in all runs of the two sides, each sorted by value.
struct UnreadFigure {
  std::array<std::vector<Sighting>, 2> sides;

  [[nodiscard]] const Sighting& typical(std::size_t side) const {
    return sides[side][sides[side].size() / 2];
  }
  [[nodiscard]] bool constant() const {
    return std::ranges::all_of(sides,
                               [](const auto& side) { return side.front().value() == side.back().value(); });
  }
};

// A figure is known by its line's shape as far as the next slot, and by how many such lines follow it.
using UnreadFigures = std::map<std::pair<std::string, std::size_t>, UnreadFigure>;

void gather_figures(const UnreadSide& printed, std::size_t side, std::deque<LogLine>& lines,
                    UnreadFigures& figures) {
  for (const auto& run : printed.runs) {
    std::map<std::string, std::size_t> later;
    for (auto text = run.rbegin(); text != run.rend(); ++text) {
      const auto& line = lines.emplace_back(*text);
      for (std::size_t index = 0; index < line.slots.size(); ++index) {
        const auto& slot = line.slots[index];
        if (!slot.figure || (slot.text.size() >= 7 && printed.commit.starts_with(slot.text))) continue;
        const auto shape = line.shape(index + 1);
        figures[{shape, later[shape]++}].sides[side].push_back({&run, &line, index});
      }
    }
  }
}

// How many standard deviations of a normal law the difference is worth: Student's t, by Wallace's
// approximation (1959). Logarithms tame the slow outliers of a timing.
double strength_of(const UnreadFigure& figure) {
  const bool positive = figure.sides[0].front().value() > 0 && figure.sides[1].front().value() > 0;
  const auto scaled = [&](const Sighting& one) { return positive ? std::log(one.value()) : one.value(); };
  std::array<double, 2> means{};
  double squares = 0, freedom = 0, weight = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto count = static_cast<double>(figure.sides[side].size());
    for (const auto& one : figure.sides[side]) means[side] += scaled(one) / count;
    for (const auto& one : figure.sides[side]) squares += std::pow(scaled(one) - means[side], 2);
    freedom += count - 1;
    weight += 1 / count;
  }
  const double t_squared = std::pow(means[1] - means[0], 2) / (squares / freedom * weight);
  return std::sqrt(freedom * std::log1p(t_squared / freedom)) * (8 * freedom + 1) / (8 * freedom + 3);
}

bool figure_differs(const UnreadFigure& figure, double threshold, long varying_figures) {
  const double before = figure.typical(0).value(), after = figure.typical(1).value();
  if (std::abs(after - before) <= threshold * before) return false;
  if (figure.constant()) return !figure.typical(0).slot().may_be_a_version;
  const double chance = std::erfc(strength_of(figure) / std::numbers::sqrt2);
  return chance * static_cast<double>(varying_figures) < false_difference_rate;
}

// The most samples that the rule gives in a run, or none unless the figure is among them in every run.
std::optional<std::size_t> samples_read(const UnreadFigure& figure, const RegexRule& rule) {
  std::size_t most = 0;
  for (const auto& side : figure.sides) {
    for (const auto& one : side) {
      try {
        const auto readings = parse(join(*one.run, "\n"), {.regex = rule}).readings;
        const double expected = parse_unit(rule.unit).convert(one.value());
        if (readings.empty() || std::ranges::count(readings[0].samples, expected) == 0) return {};
        most = std::max(most, readings[0].samples.size());
      } catch (const Error&) {
        return {};
      }
    }
  }
  return most;
}

// The shortest of the rules that read the fewest other numbers along with the figure.
std::optional<RegexRule> rule_for(const UnreadFigure& figure) {
  const auto& model = figure.typical(0);
  std::vector<bool> varies(model.line->slots.size());
  for (const auto& side : figure.sides) {
    for (const auto& one : side) {
      for (std::size_t i = 0; i < varies.size(); ++i) {
        // Only what comes before a figure labels it.
        if (i >= model.index || one.line->slots[i].text != model.line->slots[i].text) varies[i] = true;
      }
    }
  }
  // A number that has not varied yet still may, so it is spelt out only to tell one row from another.
  auto patterns = model.line->patterns(model.index, std::vector(varies.size(), true));
  append(patterns, model.line->patterns(model.index, varies));
  std::optional<RegexRule> best;
  std::size_t fewest = 0;
  for (const auto& pattern : patterns) {
    const RegexRule rule{.pattern = pattern, .unit = model.slot().unit};
    const auto samples = samples_read(figure, rule);
    if (!samples || (best && *samples >= fewest)) continue;
    best = rule;
    fewest = *samples;
  }
  return best;
}

FigureChange change_of(const UnreadFigure& figure) {
  const auto &before = figure.typical(0), &after = figure.typical(1);
  const auto& unit = before.slot().unit;
  const bool rose = after.value() > before.value();
  return {before.line->text, after.line->text, unit, figure.constant(),
          !unit.empty() && rose == (direction_of(unit) == Better::lower)};
}

}  // namespace

std::vector<FigureChange> figure_changes(const UnreadSide& before, const UnreadSide& after,
                                         double threshold) {
  std::deque<LogLine> lines;
  UnreadFigures figures;
  gather_figures(before, 0, lines, figures);
  gather_figures(after, 1, lines, figures);
  // One run says nothing of the noise, and a line that few runs print is no result.
  const auto is_rare = [](const auto& sightings, const UnreadSide& side) {
    return sightings.size() < 2 || 2 * sightings.size() < side.runs.size();
  };
  std::erase_if(figures, [&](const auto& one) {
    return is_rare(one.second.sides[0], before) || is_rare(one.second.sides[1], after);
  });
  long varying = 0;
  for (auto& [key, figure] : figures) {
    for (auto& side : figure.sides) std::ranges::stable_sort(side, {}, &Sighting::value);
    varying += figure.constant() ? 0 : 1;
  }

  std::vector<const UnreadFigure*> differing;
  for (const auto& [key, figure] : figures) {
    if (figure_differs(figure, threshold, varying)) differing.push_back(&figure);
  }
  std::ranges::stable_sort(differing, std::greater(), [](const UnreadFigure* figure) {
    return std::tuple(!figure->typical(0).slot().unit.empty(), figure->constant() ? 0 : strength_of(*figure));
  });
  std::vector<FigureChange> changes;
  std::set<std::string> shown;
  for (const auto* figure : differing) {
    if (!shown.insert(figure->typical(0).line->shape()).second) continue;
    changes.push_back(change_of(*figure));
    if (changes.size() <= most_offered_rules) changes.back().rule = rule_for(*figure);
  }
  return changes;
}

}  // namespace culprit::formats

#include "model/results.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/lists.hpp"

namespace culprit {
namespace {

// The logarithm of how much worse it got.
std::optional<double> worsening(const CaseChange& change) {
  if (!change.ratio || *change.ratio <= 0) return {};
  return std::log(*change.ratio) * (change.higher_is_better ? -1 : 1);
}

// The greater, the more a reader should hear of it.
int gravity(Verdict verdict) {
  constexpr std::array gravities{0, 3, 1, 2};
  return gravities.at(static_cast<std::size_t>(verdict));
}

auto badness(const CaseChange& change) {
  const bool slower = change.verdict == Verdict::slower;
  return std::pair(slower, worsening(change).value_or(slower ? HUGE_VAL : 0));
}

std::optional<double> geometric_mean(const Changes& cases, const std::map<CaseName, std::size_t>& ratios,
                                     std::size_t columns) {
  double sum = 0;
  int count = 0;
  for (const auto& change : cases) {
    if (ratios.at(CaseName::of(change)) < columns) continue;
    sum += worsening(change).value_or(0);
    ++count;
  }
  return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

}  // namespace

RevisionTable tabulate(const std::vector<CompareResult>& comparisons) {
  RevisionTable table{.before = comparisons.at(0).before};
  std::map<CaseName, CaseChange> worst;
  std::map<CaseName, std::size_t> ratios;
  for (const auto& comparison : comparisons) {
    table.verdict = std::ranges::max(table.verdict, comparison.verdict, {}, gravity);
    for (const auto& change : comparison.cases) {
      auto& so_far = worst.try_emplace(CaseName::of(change), change).first->second;
      if (badness(change) > badness(so_far)) so_far = change;
      ratios[CaseName::of(change)] += worsening(change) ? 1 : 0;
    }
    append_new(table.caveats, comparison.caveats);
  }
  for (const auto& one : comparisons) {
    table.columns.push_back(
        {one.after, one.verdict, geometric_mean(one.cases, ratios, comparisons.size()), one.cases});
  }
  for (const auto& [key, change] : worst) table.cases.push_back(change);
  std::ranges::stable_sort(table.cases, std::greater{}, badness);
  return table;
}

const RevisionColumn& gravest_column(const RevisionTable& table) {
  return *std::ranges::max_element(table.columns, {}, [](const RevisionColumn& one) {
    return std::pair(gravity(one.verdict),
                     one.cases.empty() ? std::pair(false, 0.0) : badness(one.cases.front()));
  });
}

}  // namespace culprit

#include "bisect/evidence/series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "base/averages.hpp"
#include "bisect/evidence/paired_test.hpp"
#include "bisect/statistics/level.hpp"

namespace culprit::bisect {
namespace {

bool stands_out(double first, std::vector<double> later, double margin) {
  constexpr double kDeviations = 4;  // median deviations: 2.7 sd of a bell curve, by judgement
  const double usual = median(later);
  for (double& level : later) level = std::abs(level - usual);
  return first - usual > kDeviations * median(later) + margin;
}

bool first_runs_are_slow(const Series& series) {
  constexpr std::size_t kEnough = 8;  // runs of a build to know its usual level, by judgement
  std::map<BuildId, std::vector<double>> levels;
  for (const Observation& seen : series.observations) {
    std::vector<double>& own = levels[seen.build];
    if (own.empty() == seen.first && own.size() < kEnough) own.push_back(seen.level);
  }
  std::size_t judged = 0;
  std::size_t slow = 0;
  for (const auto& [build, own] : levels) {
    if (own.size() < 3) continue;
    ++judged;
    if (stands_out(own.front(), {own.begin() + 1, own.end()}, margin(series.measured) / 2)) ++slow;
  }
  return slow >= 2 && 2 * slow > judged;
}

// From each run to the next of the same build. Timeouts have no noise to learn.
std::vector<double> differences_within_builds(const Series& series) {
  std::map<BuildId, double> latest;
  std::vector<double> differences;
  for (const Observation& seen : series.observations) {
    if (std::isinf(seen.value)) continue;
    const auto [entry, is_new] = latest.try_emplace(seen.build, seen.level);
    if (!is_new) differences.push_back(seen.level - std::exchange(entry->second, seen.level));
  }
  return differences;
}

// A few slow samples move a run's mean and leave its median alone. Only the runs of the ends are asked, so
// that the runs which confirm a suspect have no say in how they are read.
void weigh_tails(Series& series, double cases) {
  // A needless switch blames nobody, but means are noisier. It happens in one job of this many. A judgement.
  constexpr double kJobsToANeedlessSwitch = 200;
  constexpr double kOddsOfAHint = 2;  // A judgement. A false hint costs only runs.
  Series tails{.id = series.id, .measured = series.measured};
  std::set<NodeId> ends;
  for (Observation seen : series.observations) {
    if (seen.phase != Phase::reproduce || !(seen.value > 0) || std::isinf(seen.value)) continue;
    seen.value = seen.mean / seen.value;
    seen.level = level_of(seen.value, series.measured);
    tails.observations.push_back(seen);
    ends.insert(seen.build.node);
  }
  if (std::ranges::all_of(tails.observations, [](const Observation& seen) { return seen.value == 1; }))
    return;
  const auto of_the_ends = [](const Observation& seen) { return seen.phase == Phase::reproduce; };
  for (const NodeId later : ends | std::views::drop(1)) {
    const PairedTest test(tails, *ends.begin(), later);
    if (!reaches_threshold(test.shift(), series.measured) ||
        reaches_threshold(PairedTest(series, *ends.begin(), later, of_the_ends).shift(), series.measured))
      continue;
    const double evidence = test.evidence(direction_of(test.shift()));
    series.of_means |= test.looks_clear(cases) || evidence >= std::log(kJobsToANeedlessSwitch * cases);
    series.tails_may_differ |= evidence >= std::log(kOddsOfAHint);
  }
  series.tails_may_differ &= !series.of_means;
}

}  // namespace

Series Series::of(const JobRecords& records, CaseId id, std::size_t lowest_copy) {
  const auto all = records.observations(id);
  Series series{.id = id, .measured = records.cases()[id], .observations = {all.begin(), all.end()}};
  std::erase_if(series.observations, [&](const Observation& seen) { return seen.build.copy < lowest_copy; });
  if (first_runs_are_slow(series)) {
    std::erase_if(series.observations, [](const Observation& seen) { return seen.first; });
  }
  weigh_tails(series, static_cast<double>(records.cases().size()));
  for (Observation& seen : series.observations) {
    if (!series.of_means) break;
    seen.value = seen.mean;
    seen.level = level_of(seen.mean, series.measured);
  }

  const std::vector<double> differences = differences_within_builds(series);
  constexpr std::size_t kRecent = 200;  // a judgement: enough to know the noise, which may itself change
  // Differences far below the threshold do not matter, however sharply they are measured.
  const double least_scale = margin(series.measured) / 8;
  series.noise =
      Noise::learn(std::span(differences).last(std::min(kRecent, differences.size())), least_scale);

  const auto timed_out = [](const Observation& seen) { return std::isinf(seen.value); };
  series.exact = differences.size() >= 2 &&
                 std::all_of(differences.begin(), differences.end(), [](double d) { return d == 0; }) &&
                 std::none_of(series.observations.begin(), series.observations.end(), timed_out);
  series.repeats = differences.size();
  return series;
}

std::vector<std::span<const Observation>> Series::rounds() const {
  std::vector<std::span<const Observation>> rounds;
  for (auto first = observations.begin(); first != observations.end();) {
    const auto last = std::find_if(first, observations.end(),
                                   [&](const Observation& seen) { return seen.round != first->round; });
    rounds.emplace_back(first, last);
    first = last;
  }
  return rounds;
}

}  // namespace culprit::bisect

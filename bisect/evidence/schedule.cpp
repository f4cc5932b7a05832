#include "bisect/evidence/schedule.hpp"

#include <algorithm>
#include <cstdint>
#include <random>

namespace culprit::bisect {

std::optional<Builds> missing_builds(const JobRecords& records, Phase phase,
                                     std::span<const BuildId> wanted) {
  Builds step{.phase = phase};
  for (const BuildId build : wanted) {
    const bool tried = records.built(build) || records.failed(build);
    if (!tried && step.builds.size() < records.policy().parallel_builds) step.builds.push_back(build);
  }
  if (step.builds.empty()) return std::nullopt;
  return step;
}

PlannedRound shuffled_round(const JobRecords& records, Phase phase, std::span<const BuildId> builds,
                            WorkloadId workload, std::size_t each) {
  const double seconds_each = static_cast<double>(builds.size()) * records.run_seconds(workload);
  while (each > 1 && static_cast<double>(each) * seconds_each >= records.seconds_left()) --each;
  PlannedRound round{.phase = phase};
  for (const BuildId build : builds) round.runs.insert(round.runs.end(), each, PlannedRun{build, workload});
  const std::uint64_t seed = records.policy().seed;
  std::seed_seq sequence{seed, seed >> 32U, std::uint64_t{records.rounds()}};
  std::shuffle(round.runs.begin(), round.runs.end(), std::mt19937(sequence));
  return round;
}

std::size_t next_block(std::size_t pairs) { return std::clamp<std::size_t>(pairs / 2, 4, 10); }

std::size_t Allowance::pairs(const JobRecords& records, WorkloadId workload) const {
  const double time = std::max(seconds, builds * records.build_seconds(workload));
  const double fitting =
      std::min(time / (2 * records.run_seconds(workload)), static_cast<double>(most_pairs));
  return std::max(static_cast<std::size_t>(fitting), fewest_pairs);
}

bool runs_are_dear(const JobRecords& records, WorkloadId workload) {
  const auto at_once = static_cast<double>(records.policy().parallel_builds);
  return records.run_seconds(workload) >= records.build_seconds(workload) / at_once / 2;
}

bool just_resumed(const JobRecords& records) { return records.policy().resumed_at_round >= records.rounds(); }

bool affordable(const JobRecords& records, const NextStep& step) {
  if (just_resumed(records)) return true;
  double seconds = std::holds_alternative<Builds>(step) ? records.build_seconds(0) : 0;
  if (const auto* round = std::get_if<PlannedRound>(&step)) {
    for (const PlannedRun& run : round->runs) seconds += records.run_seconds(run.workload);
  }
  return seconds < records.seconds_left();
}

}  // namespace culprit::bisect

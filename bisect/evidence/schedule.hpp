// Turns "compare these builds" into steps.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "bisect/evidence/job_records.hpp"

namespace culprit::bisect {

// Those of `wanted` that have not been tried, as many as may build at once. Empty if there are none.
[[nodiscard]] std::optional<Builds> missing_builds(const JobRecords& records, Phase phase,
                                                   std::span<const BuildId> wanted);

// `each` runs of every build, in an order drawn from the seed and the number of rounds so far. The GPU
// warms as it works, and a fixed order would blame the heat on the commit. The round is shorter if the budget
// has no room for it.
[[nodiscard]] PlannedRound shuffled_round(const JobRecords& records, Phase phase,
                                          std::span<const BuildId> builds, WorkloadId workload,
                                          std::size_t each);

// How many runs a side the next block of a test should have after `pairs`. Larger blocks give more
// evidence a run, and overshoot more.
[[nodiscard]] std::size_t next_block(std::size_t pairs);

// How much one question may cost: the longer of some builds and some seconds, within limits on the runs. The
// three below are judgements. They decide when a job says "not sure", and docs/method.md measures what they
// cost.
struct Allowance {
  double builds = 0;
  double seconds = 0;
  std::size_t fewest_pairs = 0;
  std::size_t most_pairs = 0;

  [[nodiscard]] std::size_t pairs(const JobRecords& records, WorkloadId workload) const;
};

// What a comparison spends on a workload.
constexpr Allowance kComparisonAllowance{.builds = 4, .seconds = 120, .fewest_pairs = 16, .most_pairs = 200};

// What a search spends on whether the ends differ, and on whether a suspect differs from its parent.
constexpr Allowance kSearchAllowance{.builds = 20, .seconds = 300, .fewest_pairs = 24, .most_pairs = 400};

// What it spends on whether there is more to find than it has a lead on.
constexpr Allowance kSideAllowance{.builds = 3, .seconds = 60, .fewest_pairs = 8, .most_pairs = 48};

// Until its first new round, a resumed job takes no account of its budget. Otherwise one whose budget is less
// than its next step would never get on.
[[nodiscard]] bool just_resumed(const JobRecords& records);

// Whether the budget has room for `step`.
[[nodiscard]] bool affordable(const JobRecords& records, const NextStep& step);

// A step of this many spreads of the noise shows in a single run. A judgement; it affects only cost.
constexpr double kPlainSpreads = 6;

// Whether a run takes half as long as a build or more. Builds side by side share their time.
[[nodiscard]] bool runs_are_dear(const JobRecords& records, WorkloadId workload);

}  // namespace culprit::bisect

// Everything that a job has been told, arranged for the questions that it asks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "bisect/records.hpp"

namespace culprit::bisect {

// What one process said about one case.
struct Observation {
  std::size_t round = 0;
  Phase phase = Phase::reproduce;
  BuildId build;
  double value = 0;  // the median of its samples
  double mean = 0;
  double level = 0;
  bool first = false;  // the build's first run of this workload
  bool alone = false;  // the only run of its round
};

// How the runs of one workload on one build ended.
struct Tally {
  std::size_t ok = 0;
  std::size_t crashed = 0;
  std::size_t timed_out = 0;

  [[nodiscard]] std::size_t runs() const { return ok + crashed + timed_out; }
};

class JobRecords {
 public:
  // Here and below, arguments that are out of range throw std::invalid_argument.
  JobRecords(std::size_t nodes, std::size_t workloads, const Policy& policy);

  CaseId add_case(const Case& added);
  void record(const BuildRecord& build);
  void record(const RoundRecord& round);

  [[nodiscard]] const Policy& policy() const { return policy_; }
  [[nodiscard]] double risk() const { return 1 - policy_.confidence; }
  [[nodiscard]] std::size_t workloads() const { return efforts_.size(); }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  [[nodiscard]] std::size_t rounds() const { return rounds_; }
  [[nodiscard]] std::span<const Observation> observations(CaseId id) const { return observations_[id]; }

  // Every build that was tried, in order.
  [[nodiscard]] const std::vector<BuildId>& builds() const { return builds_; }
  [[nodiscard]] bool built(BuildId build) const;
  [[nodiscard]] bool failed(BuildId build) const;
  [[nodiscard]] std::int64_t maker_of(BuildId build) const { return makers_.at(build); }

  // The lowest copy that nothing stale can reach.
  [[nodiscard]] std::size_t clean_copy() const { return policy_.first_builds_may_be_stale ? 1 : 0; }

  [[nodiscard]] Tally tally(BuildId build, WorkloadId workload) const;
  [[nodiscard]] std::size_t runs(WorkloadId workload, Phase phase) const;

  // Whether it has crashed in every run, and more often than bad luck would explain.
  [[nodiscard]] bool always_crashes(BuildId build, WorkloadId workload) const;

  // Whether it keeps leaving out a case that the runs beside it report.
  [[nodiscard]] bool lacks(BuildId build, CaseId id) const;

  // Whether it failed, always crashes, or lacks the case.
  [[nodiscard]] bool useless(BuildId build, CaseId id) const;

  // What one costs, as measured so far. Never 0.
  [[nodiscard]] double run_seconds(WorkloadId workload) const;
  [[nodiscard]] double build_seconds(WorkloadId workload) const;

  // Of the budget; infinite without one.
  [[nodiscard]] double seconds_left() const;

 private:
  struct Effort {
    std::map<Phase, std::size_t> runs;
    std::size_t all_runs = 0;
    double seconds = 0;
  };
  struct Presence {
    std::size_t reported = 0;
    std::size_t missed = 0;
  };

  void check(const RunRecord& run) const;
  void observe(const RunRecord& run, Observation common);
  void note_missing_cases(const RoundRecord& round);

  std::size_t nodes_;
  Policy policy_;
  std::vector<Case> cases_;
  std::vector<std::vector<Observation>> observations_;  // by case
  std::vector<std::map<BuildId, Presence>> presence_;   // by case
  std::vector<std::map<BuildId, Tally>> tallies_;       // by workload
  std::vector<Effort> efforts_;                         // by workload
  std::vector<BuildId> builds_;
  std::map<BuildId, bool> build_succeeded_;
  std::map<BuildId, std::int64_t> makers_;
  std::vector<double> build_durations_;  // of those that were really made
  std::vector<double> batch_;            // the durations of the latest builds that overlapped
  std::size_t rounds_ = 0;
  double seconds_spent_ = 0;
};

}  // namespace culprit::bisect

#include "bisect/evidence/job_records.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "base/averages.hpp"
#include "bisect/statistics/level.hpp"

namespace culprit::bisect {
namespace {

constexpr double kShortestSeconds = 1e-4;  // only keeps a cost above 0
// Assumed while every build has come from the cache. A judgement.
constexpr double kUsualRunsPerBuild = 30;

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

// The first of several samples often includes a warm-up, which is no part of a tail. Five is a judgement.
std::optional<double> mean_of(std::span<const double> samples) {
  if (samples.size() >= 5) samples = samples.subspan(1);
  const double mean = std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
  return std::isfinite(mean) ? std::optional(mean) : std::nullopt;
}

}  // namespace

JobRecords::JobRecords(std::size_t nodes, std::size_t workloads, const Policy& policy)
    : nodes_(nodes), policy_(policy), tallies_(workloads), efforts_(workloads) {
  require(nodes >= 2, "there must be two revisions or more");
  require(workloads >= 1, "there must be a workload");
  require(policy.confidence > 0 && policy.confidence < 1, "the confidence must lie between 0 and 1");
  require(policy.parallel_builds >= 1, "at least one build must be allowed at a time");
}

CaseId JobRecords::add_case(const Case& added) {
  require(added.workload < workloads(), "a case names an unknown workload");
  require(added.threshold >= 0, "a threshold cannot be negative");
  cases_.push_back(added);
  observations_.emplace_back();
  presence_.emplace_back();
  return cases_.size() - 1;
}

void JobRecords::record(const BuildRecord& build) {
  require(build.build.node < nodes_, "a build names an unknown revision");
  if (build_succeeded_.insert_or_assign(build.build, build.ok).second) builds_.push_back(build.build);
  makers_[build.build] = build.maker;
  if (build.ok && !build.cached) build_durations_.push_back(build.seconds);
  if (batch_.size() == policy_.parallel_builds) batch_.clear();
  const double overlap = batch_.empty() ? 0 : *std::max_element(batch_.begin(), batch_.end());
  seconds_spent_ += std::max(0.0, build.seconds - overlap);
  batch_.push_back(build.seconds);
}

void JobRecords::record(const RoundRecord& round) {
  for (const RunRecord& run : round.runs) check(run);
  for (const RunRecord& run : round.runs) {
    Tally& tally = tallies_[run.run.workload][run.run.build];
    observe(run, {.round = rounds_,
                  .phase = round.phase,
                  .build = run.run.build,
                  .first = tally.ok + tally.timed_out == 0,
                  .alone = round.runs.size() == 1});
    ++(run.status == RunStatus::ok        ? tally.ok
       : run.status == RunStatus::crashed ? tally.crashed
                                          : tally.timed_out);
    Effort& effort = efforts_[run.run.workload];
    ++effort.runs[round.phase];
    ++effort.all_runs;
    effort.seconds += run.seconds;
    seconds_spent_ += run.seconds;
  }
  note_missing_cases(round);
  batch_.clear();
  ++rounds_;
}

void JobRecords::check(const RunRecord& run) const {
  require(run.run.build.node < nodes_, "a run names an unknown revision");
  require(run.run.workload < workloads(), "a run names an unknown workload");
  const auto check_case = [&](CaseId id) {
    require(id < cases_.size() && cases_[id].workload == run.run.workload,
            "a reading names a case that its workload does not have");
  };
  for (const CaseSamples& reading : run.readings) check_case(reading.id);
  for (const CaseId id : run.failed) check_case(id);
}

void JobRecords::observe(const RunRecord& run, Observation common) {
  const auto add = [&](CaseId id, double value, std::optional<double> mean = {}) {
    common.value = value;
    common.mean = mean.value_or(value);
    common.level = level_of(value, cases_[id]);
    observations_[id].push_back(common);
    ++presence_[id][common.build].reported;
  };
  if (run.status == RunStatus::ok) {
    for (const CaseSamples& reading : run.readings) {
      if (const auto value = summarise(reading.samples)) add(reading.id, *value, mean_of(reading.samples));
    }
    for (const CaseId id : run.failed) add(id, timeout_value(cases_[id]));
  } else if (run.status == RunStatus::timed_out) {
    for (CaseId id = 0; id < cases_.size(); ++id) {
      if (cases_[id].workload == run.run.workload) add(id, timeout_value(cases_[id]));
    }
  }
}

// A case that no run of a round reports may have been filtered out, so only the others count as missed.
void JobRecords::note_missing_cases(const RoundRecord& round) {
  for (CaseId id = 0; id < cases_.size(); ++id) {
    if (observations_[id].empty() || observations_[id].back().round != rounds_) continue;
    for (const RunRecord& run : round.runs) {
      if (run.status != RunStatus::ok || run.run.workload != cases_[id].workload) continue;
      Presence& presence = presence_[id][run.run.build];
      if (presence.reported == 0) ++presence.missed;
    }
  }
}

bool JobRecords::built(BuildId build) const {
  const auto found = build_succeeded_.find(build);
  return found != build_succeeded_.end() && found->second;
}

bool JobRecords::failed(BuildId build) const { return build_succeeded_.contains(build) && !built(build); }

Tally JobRecords::tally(BuildId build, WorkloadId workload) const {
  const auto found = tallies_[workload].find(build);
  return found == tallies_[workload].end() ? Tally{} : found->second;
}

std::size_t JobRecords::runs(WorkloadId workload, Phase phase) const {
  const auto found = efforts_[workload].runs.find(phase);
  return found == efforts_[workload].runs.end() ? 0 : found->second;
}

bool JobRecords::always_crashes(BuildId build, WorkloadId workload) const {
  const Tally own = tally(build, workload);
  if (own.crashed == 0 || own.crashed < own.runs()) return false;
  // How often the builds that do work crash, starting from one time in three.
  double crashes = 1;
  double runs = 3;
  for (const auto& [other, tally] : tallies_[workload]) {
    if (tally.crashed == tally.runs()) continue;
    crashes += static_cast<double>(tally.crashed);
    runs += static_cast<double>(tally.runs());
  }
  constexpr double kBadLuck = 1e-3;  // a judgement; a commit wrongly given up stays a suspect
  return std::pow(crashes / runs, own.crashed) < kBadLuck;
}

bool JobRecords::lacks(BuildId build, CaseId id) const {
  constexpr std::size_t kMisses = 3;  // a judgement; a commit wrongly given up stays a suspect
  const auto found = presence_[id].find(build);
  return found != presence_[id].end() && found->second.reported == 0 && found->second.missed >= kMisses;
}

bool JobRecords::useless(BuildId build, CaseId id) const {
  return failed(build) || always_crashes(build, cases_[id].workload) || lacks(build, id);
}

double JobRecords::run_seconds(WorkloadId workload) const {
  const Effort& effort = efforts_[workload];
  return std::max(kShortestSeconds, effort.seconds / std::max(1.0, static_cast<double>(effort.all_runs)));
}

double JobRecords::build_seconds(WorkloadId workload) const {
  if (build_durations_.empty()) return kUsualRunsPerBuild * run_seconds(workload);
  return std::max(kShortestSeconds, median(build_durations_));
}

double JobRecords::seconds_left() const {
  return policy_.budget_seconds.value_or(std::numeric_limits<double>::infinity()) - seconds_spent_;
}

}  // namespace culprit::bisect

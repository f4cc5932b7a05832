#include "simulation/lab.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "bisect/locate/partition.hpp"

namespace culprit::bisect::simulation {
namespace {

// While a revision builds, the recording plays on for this many runs.
constexpr std::size_t kTicksPerBuild = 30;
// Each few cases come from one recorded process, and so share its luck.
constexpr std::size_t kCasesPerProcess = 4;
constexpr std::size_t kProcessStride = 37;

}  // namespace

FakeLab::FakeLab(const FakeHistory& history, std::uint64_t seed)
    : history_(history), seed_(seed), random_(~seed), tick_(random_() % 100'000) {}

Conclusion FakeLab::search(Policy policy) {
  policy.seed = seed_;
  auto search = start<Search>(history_.graph, policy);
  for (const NodeId node : cache) search.mark_cached(node);
  finish(search);
  return search.conclusion();
}

std::vector<FakeLab::Record> FakeLab::perform(const NextStep& step) {
  std::vector<Record> records;
  if (const auto* wanted = std::get_if<Builds>(&step)) {
    const std::size_t before = builds;
    for (const BuildId each : wanted->builds) records.emplace_back(build(each));
    if (builds > before) seconds += history_.build_seconds;
    tick_ += kTicksPerBuild;
  } else if (const auto* round = std::get_if<PlannedRound>(&step)) {
    RoundRecord record{.phase = round->phase};
    for (const PlannedRun& each : round->runs) record.runs.push_back(run(each, round->cases));
    records.emplace_back(std::move(record));
  }
  journal.insert(journal.end(), records.begin(), records.end());
  return records;
}

BuildRecord FakeLab::build(BuildId wanted) {
  if (history_.graph.nodes.at(wanted.node).skipped || built_.contains(wanted)) {
    throw std::logic_error("asked for a build that is skipped, or was made before");
  }
  const bool ok = !history_.broken.contains(wanted.node);
  const bool cached = ok && wanted.copy == 0 && !cache.insert(wanted.node).second;
  if (!cached) ++builds;
  if (ok) {
    const bool stale = wanted.copy == 0 && history_.stale.contains(wanted.node);
    Built& built = built_[wanted];
    built.values = history_.values_at(stale ? history_.stale.at(wanted.node) : wanted.node);
    built.inherited = ancestry(history_.graph, std::array{wanted.node});
    const double tuning = history_.tuned_factor != 1 && random_() % 2 == 0 ? history_.tuned_factor : 1;
    for (double& value : built.values)
      value *= tuning * std::exp(history_.offset_deviation * std::normal_distribution()(random_));
  }
  return {.build = wanted,
          .ok = ok,
          .seconds = cached ? 0 : history_.build_seconds,
          .cached = cached,
          .maker = cached ? 1 : 2};
}

RunRecord FakeLab::run(const PlannedRun& wanted, const std::vector<CaseId>& cases) {
  Built& built = built_.at(wanted.build);
  ++runs;
  ++tick_;
  seconds += history_.run_seconds;
  RunRecord record{.run = wanted, .seconds = history_.run_seconds};
  if (history_.timing_out.contains(wanted.build.node)) record.status = RunStatus::timed_out;
  if (history_.crashing.contains(wanted.build.node) ||
      std::bernoulli_distribution(history_.crash_rate)(random_)) {
    record.status = RunStatus::crashed;
  }
  if (record.status != RunStatus::ok) return record;
  const NodeId node = wanted.build.node;
  const auto slow_runs = history_.slow_runs.upper_bound(node);
  const bool is_slow = slow_runs != history_.slow_runs.begin() &&
                       std::bernoulli_distribution(std::prev(slow_runs)->second)(random_);
  const double slowness = (is_slow ? 1.3 : 1) *
                          (std::exchange(built.has_run, true) ? 1 : history_.first_run_factor) *
                          (seconds >= history_.drift_at ? history_.drift : 1);
  for (CaseId id = 0; id < history_.cases.size(); ++id) {
    const FakeCase& fake = history_.cases[id];
    const bool asked = cases.empty() || std::binary_search(cases.begin(), cases.end(), id);
    if (fake.measured.workload != wanted.workload || !asked || !built.inherited[fake.appears]) continue;
    const double luck = fake.noise[(tick_ + id / kCasesPerProcess * kProcessStride) % fake.noise.size()];
    if (history_.fails_from && node >= history_.fails_from && id + 1 == history_.cases.size()) {
      record.failed.push_back(id);
      continue;
    }
    std::vector<double> samples(history_.tail_from ? 6 : 1, built.values[id] * luck * slowness);
    if (history_.tail_from && node >= history_.tail_from) samples.back() *= 5;
    record.readings.push_back({id, std::move(samples)});
  }
  return record;
}

}  // namespace culprit::bisect::simulation

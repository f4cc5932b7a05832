#include "bisect/evidence/fresh_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bisect/evidence/schedule.hpp"

namespace culprit::bisect {
namespace {

// An autotuner picks wrongly only among kernels that are close, so a step of over 15% is not its doing,
// unless the project's builds have been seen to differ by a third as much. Both are judgements; ln 1.15 is
// 0.14.
constexpr double kLargestLevel = 0.14;
constexpr double kSpreadsOfReach = 3;

// Builds of two speeds repeat a false step in one pair of four. Five pairs leave one claim in 1,000 misled,
// and a job may make several. That many are built where builds are known to differ, or cost under ten runs.
// The ten is a judgement.
constexpr std::size_t kPairsToBeSure = 5;
constexpr double kRunsInACheapBuild = 10;

// Elsewhere such builds are taken to be rare, and one pair is enough. The closer two speeds are the more
// often a tuner mistakes them, so a step under 6% gets two. A judgement; ln 1.06 is 0.058.
constexpr double kCloseLevels = 0.058;

std::size_t pairs_needed(const JobRecords& records, const Case& measured, double size) {
  const bool cheap =
      records.build_seconds(measured.workload) < kRunsInACheapBuild * records.run_seconds(measured.workload);
  if (cheap || size < kSpreadsOfReach * measured.build_spread) return kPairsToBeSure;
  return size < kCloseLevels ? 2 : 1;
}

}  // namespace

bool builds_may_fake(double shift, const Case& measured) {
  return std::abs(shift) < std::max(kLargestLevel, kSpreadsOfReach * measured.build_spread);
}

FreshPairs::FreshPairs(const JobRecords& records, const Series& series, const Question& question)
    : size_(std::abs(question.step)),
      plain_(size_ >= kPlainSpreads * series.noise.spread() || series.exact),
      needed_(question.builds_suspected ? kPairsToBeSure : pairs_needed(records, series.measured, size_)) {
  const auto admits = [&](const Observation& seen) { return !question.admits || question.admits(seen); };
  std::set<std::size_t> copies;
  for (const Observation& seen : series.observations) {
    if (seen.build.node == question.after && admits(seen)) copies.insert(seen.build.copy);
  }
  for (const std::size_t copy : copies) {
    const PairedTest pair(series, question.before, question.after,
                          [&](const Observation& seen) { return seen.build.copy == copy && admits(seen); });
    const Showing showing = showing_of(pair, records, series, question);
    if (showing == Showing::no_step) ++disagreeing_;
    if (copy < question.first_fresh) continue;
    if (showing == Showing::step) ++agreeing_;
    latest_ = showing;
  }
}

FreshPairs::Showing FreshPairs::showing_of(const PairedTest& pair, const JobRecords& records,
                                           const Series& series, const Question& question) {
  if (pair.pairs() < 2) return Showing::too_few_runs;
  const double half = std::abs(question.step) / 2;
  const double shown = sign(direction_of(question.step)) * (pair.shift() - question.inherited);
  const double error =
      series.exact ? 0 : series.noise.spread() / std::sqrt(static_cast<double>(pair.pairs()));
  const bool has_had_its_runs = pair.pairs() >= kSideAllowance.pairs(records, series.measured.workload);
  // A pair that disagrees ends the claim, so the rank test must bear it out, at one in 20.
  const double against = pair.evidence(direction_of(-question.step), question.inherited + question.step / 2);
  if (shown < half - 3 * error && against >= std::log(20)) return Showing::no_step;
  if (shown >= half && (shown > 2 * error || has_had_its_runs)) return Showing::step;
  return has_had_its_runs ? Showing::too_noisy : Showing::too_few_runs;
}

FreshPairs::Need FreshPairs::need() const {
  if (disagreeing_ > 0) return Need::hopeless;
  if (agreeing_ >= needed_) return Need::nothing;
  return latest_ == Showing::too_few_runs ? Need::runs : Need::builds;
}

std::optional<double> FreshPairs::spread() const {
  if (disagreeing_ > 0) return plain_ || agreeing_ > 0 ? std::optional(size_) : std::nullopt;
  return agreeing_ >= kPairsToBeSure ? std::optional(0.0) : std::nullopt;
}

}  // namespace culprit::bisect

// A trace does not say which of its loops is the case, nor how many repetitions of one revision do the work
// of how many of the other. So we try each reading, and keep the one that loses the time that was measured.

#include "gpu/diagnosis.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace culprit::gpu {
namespace {

// Misfits are logarithms of ratios, and add up. Beyond this one, a reading is about something else.
const double worst_misfit = std::log(5.0);
// What counts against a reading that fits only in proportion, and against one that shows only host time:
// any loop on the host's clock is 10% slower in some processes.
const double proportion_misfit = std::log(1.6);
const double host_time_misfit = std::log(1.5);
// Tracing makes a loop of small launches up to this many times slower.
constexpr double tracing_overhead = 4;

class BestReading {
 public:
  explicit BestReading(const Slowdown& slowdown) : slowdown_(slowdown) {}

  // Reads one repetition of each loop as one sample of the case.
  void try_as_sample(const Loop& before, const Loop& after) {
    if (!slowdown_.seconds || before.seconds > *slowdown_.seconds * tracing_overhead) return;
    // A sample that is much longer than the repetition would more likely hold many.
    const double excess = std::max(0.0, std::log(*slowdown_.seconds / before.seconds / 2));
    consider(before, after, *slowdown_.seconds * (slowdown_.ratio - 1), std::min(excess, proportion_misfit),
             true);
  }

  // Reads the case as any number of these repetitions.
  void try_in_proportion(const Loop& before, const Loop& after, bool is_main_loop) {
    consider(before, after, before.seconds * (slowdown_.ratio - 1), slowdown_.seconds ? proportion_misfit : 0,
             is_main_loop);
  }

  [[nodiscard]] const std::vector<Cause>& causes() const { return causes_; }

 private:
  void consider(const Loop& before, const Loop& after, double lost_seconds, double misfit,
                bool may_blame_host) {
    // A slower kernel can hide behind a host that the tracer holds up.
    const double traced_loss =
        std::max(after.seconds - before.seconds, after.gpu_seconds() - before.gpu_seconds());
    if (traced_loss <= 0 || lost_seconds <= 0) return;
    misfit += std::abs(std::log(traced_loss / lost_seconds));
    if (misfit >= misfit_) return;
    auto causes = causes_of(before, after, lost_seconds);
    if (causes.empty()) return;
    if (causes.front().reason == Reason::host_time) {
      misfit += host_time_misfit;
      if (!may_blame_host || causes.front().share < 0.5 || misfit >= misfit_) return;
    }
    misfit_ = misfit;
    causes_ = std::move(causes);
  }

  Slowdown slowdown_;
  double misfit_ = worst_misfit;
  std::vector<Cause> causes_;
};

// How many repetitions of `after` may do the work of one of `before`: one, or as many as make a kernel's
// launches, its blocks or the copied bytes equal.
std::set<double> exchange_rates(const Loop& before, const Loop& after) {
  std::set<double> rates{1};
  const auto add = [&](double old_amount, double new_amount) {
    if (old_amount > 0 && new_amount > 0) rates.insert(old_amount / new_amount);
  };
  for (const auto& [old_kernel, new_kernel, related] : match_kernels(before, after)) {
    add(old_kernel.count, new_kernel.count);
    if (old_kernel.operation.shape.block != new_kernel.operation.shape.block) continue;
    add(old_kernel.count * blocks_of(old_kernel.operation.shape),
        new_kernel.count * blocks_of(new_kernel.operation.shape));
  }
  add(before.total(Kind::copy, &Work::bytes), after.total(Kind::copy, &Work::bytes));
  return rates;
}

}  // namespace

std::vector<Cause> diagnose(const Trace& before, const Trace& after, const Slowdown& slowdown) {
  BestReading best(slowdown);
  const auto pairs = pair_loops(loops_of(before), loops_of(after));
  double looping_seconds = 0;
  for (const auto& [loop, counterpart] : pairs) looping_seconds += loop.seconds * loop.repetitions;

  for (const auto& [old_loop, new_loop] : pairs) {
    const bool is_main_loop = old_loop.seconds * old_loop.repetitions > looping_seconds / 2;
    for (const double rate : exchange_rates(old_loop, new_loop)) {
      // The shorter is lengthened, so that counts stay whole.
      const Loop old_part = old_loop.times(std::max(1.0, 1 / rate));
      const Loop new_part = new_loop.times(std::max(1.0, rate));
      best.try_as_sample(old_part, new_part);
      best.try_in_proportion(old_part, new_part, is_main_loop);
    }
    best.try_as_sample(old_loop.times(old_loop.repetitions), new_loop.times(new_loop.repetitions));
  }
  const Loop old_run = whole_run(before);
  const Loop new_run = whole_run(after);
  if (old_run.gpu_seconds() > 0 || new_run.gpu_seconds() > 0) {
    best.try_as_sample(old_run, new_run);
    if (pairs.empty()) best.try_in_proportion(old_run, new_run, true);
  }
  return best.causes();
}

}  // namespace culprit::gpu

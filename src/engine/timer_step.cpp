#include "engine/timer_step.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"
#include "base/lists.hpp"

namespace culprit::engine {
namespace {

// Values this close are one tick of a clock, blurred by the arithmetic on it.
constexpr double same_tick = 1e-4;
// With so many samples off the usual step, normal noise makes their mean follow 90% of a change or more.
constexpr double least_dither = 0.2;
constexpr double standard_errors = 3;

std::vector<double> sorted_samples(const Timings& timings) {
  std::vector<double> all;
  for (const auto& run : timings.runs) append(all, run);
  std::ranges::sort(all);
  return all;
}

// The smallest gap between the values, if all are multiples of it, and else zero.
double lattice_of(std::vector<double> values) {
  std::ranges::sort(values);
  double gap = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double next = values[i] - values[i - 1];
    if (next > same_tick * values[i] && (gap == 0 || next < gap)) gap = next;
  }
  const auto fits = [&](double value) { return is_on_step(value, gap); };
  return gap > 0 && std::ranges::all_of(values, fits) ? gap : 0;
}

// A rate is some work over a time, so the ticks show in its reciprocal.
double lattice_step(std::vector<double> values, double level) {
  if (const double step = lattice_of(values); step > 0 || std::ranges::min(values) <= 0) return step;
  for (double& value : values) value = 1 / value;
  return lattice_of(std::move(values)) * level * level;
}

bool dithers(const Timings& timings, double step) {
  const auto samples = sorted_samples(timings);
  const double usual = samples[samples.size() / 2];
  const auto off =
      std::ranges::count_if(samples, [&](double one) { return std::abs(one - usual) > step / 2; });
  return timings.runs.size() > 1 &&
         static_cast<double>(off) >= least_dither * static_cast<double>(samples.size());
}

// The mean of the runs' means, and its variance.
std::pair<double, double> mean_of_runs(const Timings& timings) {
  std::vector<double> means;
  for (const auto& run : timings.runs) means.push_back(mean(run));
  const double centre = mean(means);
  for (double& one : means) one = (one - centre) * (one - centre);
  return {centre, mean(means) / static_cast<double>(means.size() - 1)};
}

bool means_agree(const Timings& before, const Timings& after, double threshold) {
  const auto [first, first_variance] = mean_of_runs(before);
  const auto [second, second_variance] = mean_of_runs(after);
  return std::abs(second - first) + standard_errors * std::sqrt(first_variance + second_variance) <=
         threshold * first;
}

}  // namespace

bool is_on_step(double value, double step) {
  const double steps = value / step;
  return value == 0 || (steps > 0.5 && std::abs(steps - std::round(steps)) < 0.01);
}

std::optional<double> hiding_step(const Timings& before, const Timings& after, double threshold) {
  if (before.runs.empty() || after.runs.empty()) return {};
  auto samples = sorted_samples(before);
  const double level = samples[samples.size() / 2];
  append(samples, sorted_samples(after));
  const double step = std::max({before.printed_step, after.printed_step, lattice_step(samples, level)});
  // A step of exactly the threshold will do, whichever way the product rounds.
  if (step <= threshold * level * (1 + 1e-9)) return {};
  if (dithers(before, step) && dithers(after, step) && means_agree(before, after, threshold)) return {};
  return step;
}

}  // namespace culprit::engine

#include "explain/profile.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "base/text.hpp"
#include "binary/names.hpp"
#include "explain/wording.hpp"

namespace culprit::explain {

double seconds_in(const Profile& profile) {
  double seconds = 0;
  for (const auto& function : profile.functions) seconds += function.seconds;
  return seconds;
}

Profile of_equal_work(Profile profile, const Profile& other, double ratio) {
  const double factor = ratio * other.seconds / profile.seconds;
  profile.seconds *= factor;
  for (auto& function : profile.functions) function.seconds *= factor;
  return profile;
}

std::vector<SlowerFunction> slower_functions(const Profile& before, const Profile& after) {
  // Kernels commonly tick 250 times a second, and the number of samples in a function varies as Poisson's law
  // says. Besides, all of one process may be a few percent slower than another.
  constexpr double seconds_a_sample = 0.004, errors = 3, luck_of_a_process = 0.05;
  const auto key_of = [](const HostFunction& one) {
    return std::pair(one.module.empty(), binary::versionless(one.name));
  };
  std::map<std::pair<bool, std::string>, double> earlier;
  for (const auto& function : before.functions) earlier[key_of(function)] += function.seconds;
  std::vector<SlowerFunction> slower;
  double all_gains = 0;
  for (const auto& function : after.functions) {
    const double old_seconds = earlier[key_of(function)], gain = function.seconds - old_seconds;
    if (gain <= errors * std::sqrt(seconds_a_sample * (function.seconds + old_seconds)) +
                    luck_of_a_process * old_seconds)
      continue;
    slower.push_back({function, old_seconds, gain});
    all_gains += gain;
  }
  for (auto& one : slower) one.share /= all_gains;
  std::ranges::stable_sort(slower, std::greater{}, &SlowerFunction::share);
  return slower;
}

std::optional<SlowerFunction> busiest_function(const Profile& profile) {
  const double whole = std::max(profile.seconds, seconds_in(profile));
  const auto busiest = std::ranges::max_element(profile.functions, {}, &HostFunction::seconds);
  if (busiest == profile.functions.end() || busiest->seconds <= whole / 2) return {};
  return SlowerFunction{.function = *busiest, .share = busiest->seconds / whole};
}

std::vector<SlowerFunction> functions_to_blame(const Profile& before, const Profile& after,
                                               const Slowdown& slowdown) {
  // As for the GPU's causes, one under a tenth is left out. Together they must make up half of the loss.
  constexpr double smallest_share = 0.1, enough_share = 0.5;
  if (after.functions.empty() || before.runs != after.runs) return {};
  const auto scaled = after.is_of_fixed_time ? of_equal_work(after, before, slowdown.ratio) : after;
  auto slower = slower_functions(before, scaled);
  const auto gain_of = [](const SlowerFunction& one) { return one.function.seconds - one.before; };
  double gained = 0;
  for (const auto& one : slower) gained += gain_of(one);
  // A run loses at least what one sample of the case does.
  const double least_loss =
      slowdown.seconds.value_or(0) * (slowdown.ratio - 1) * static_cast<double>(after.runs);
  const double lost = std::max({gained, scaled.seconds - before.seconds, least_loss});
  for (auto& one : slower) one.share = gain_of(one) / lost;
  // Scaling inflates a set-up too, which the tool does not repeat. So a function must fill most of the run.
  std::erase_if(slower, [&](const auto& one) {
    return one.share < (after.is_of_fixed_time ? enough_share : smallest_share);
  });
  return gained >= enough_share * lost ? slower : std::vector<SlowerFunction>();
}

culprit::Cause to_report(const SlowerFunction& slower, const std::string& file, long runs) {
  constexpr std::size_t widest_name = 60;
  const auto& [function, before, share] = slower;
  const auto name = function.module.empty() ? function.name : binary::short_name(function.name);
  const auto label = shorten(name, widest_name) + (file.empty() ? "" : " (" + file + ")");
  const auto count = static_cast<double>(runs);
  culprit::Cause cause{std::string(name_of(Reason::host_function)), share,
                       before > 0
                           ? fmt::format("The function {} takes {}.", label, longer(before, function.seconds))
                           : fmt::format("The time goes in the function {}, which took none before.", label)};
  cause.evidence = {{"its time in a run", "s", before / count, function.seconds / count}};
  cause.cure = cure_for(Reason::host_function);
  cause.function = name;
  if (!file.empty()) cause.file = file;
  return cause;
}

}  // namespace culprit::explain

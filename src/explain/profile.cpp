#include "explain/profile.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "binary/names.hpp"

namespace culprit::explain {

double seconds_in(const Profile& profile) {
  double seconds = 0;
  for (const auto& function : profile) seconds += function.seconds;
  return seconds;
}

Profile of_equal_work(Profile profile, const Profile& other, double ratio) {
  const double factor = ratio * seconds_in(other) / seconds_in(profile);
  for (auto& function : profile) function.seconds *= factor;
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
  for (const auto& function : before) earlier[key_of(function)] += function.seconds;
  std::vector<SlowerFunction> slower;
  double all_gains = 0;
  for (const auto& function : after) {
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

}  // namespace culprit::explain

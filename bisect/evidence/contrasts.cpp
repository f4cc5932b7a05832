#include "bisect/evidence/contrasts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "bisect/statistics/numbers.hpp"

namespace culprit::bisect {
namespace {

using Differences = std::map<std::pair<BuildId, BuildId>, std::vector<double>>;

void add(Differences& differences, const Observation& one, const Observation& other) {
  if (one.build < other.build) differences[{one.build, other.build}].push_back(other.level - one.level);
  if (other.build < one.build) differences[{other.build, one.build}].push_back(one.level - other.level);
}

// Each build's first run is paired with the lowest build's first, its second with the second, and so on.
void pair_up(Differences& differences, std::span<const Observation> round) {
  std::map<BuildId, std::vector<const Observation*>> runs;
  for (const Observation& seen : round) runs[seen.build].push_back(&seen);
  const auto& reference = runs.begin()->second;
  for (const auto& [build, own] : runs) {
    for (std::size_t i = 0; i < std::min(own.size(), reference.size()); ++i) {
      add(differences, *reference[i], *own[i]);
    }
  }
}

}  // namespace

std::vector<Contrast> contrasts_of(const Series& series) {
  Differences differences;
  const Observation* previous = nullptr;
  for (const auto round : series.rounds()) {
    if (round.front().alone && previous != nullptr) add(differences, *previous, round.front());
    pair_up(differences, round);
    previous = &round.back();
  }

  constexpr double kWild = 5;  // in spreads from the centre; a judgement that steers the model only
  std::vector<Contrast> contrasts;
  for (const auto& [builds, shifts] : differences) {
    const double centre = series.noise.centre(shifts);
    const auto agreeing = std::count_if(shifts.begin(), shifts.end(), [&](double shift) {
      return std::abs(shift - centre) < kWild * series.noise.spread();
    });
    if (agreeing >= 3 && 2 * agreeing > std::ssize(shifts)) {
      contrasts.push_back({builds.first, builds.second, centre, static_cast<double>(agreeing)});
    } else {
      for (const double shift : shifts) contrasts.push_back({builds.first, builds.second, shift});
    }
  }
  return contrasts;
}

}  // namespace culprit::bisect

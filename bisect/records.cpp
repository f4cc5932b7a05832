#include "bisect/records.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/averages.hpp"

namespace culprit::bisect {

std::optional<double> summarise(std::span<const double> samples) {
  std::vector<double> finite;
  std::copy_if(samples.begin(), samples.end(), std::back_inserter(finite),
               [](double sample) { return std::isfinite(sample); });
  if (finite.empty()) return std::nullopt;
  return median(std::move(finite));
}

}  // namespace culprit::bisect

// Whether a step is real, or the doing of the offsets that builds of one source have from each other.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "bisect/evidence/contrasts.hpp"

namespace culprit::bisect {

// Builds of one source have been seen to lie 1.5% either side of their mean, so offsets alone
// may make a shift under this one.
constexpr double kOffsetReach = 0.04;

// No offset that is allowed for comes near this shift. It is six times the largest deviation in offsets.cpp.
constexpr double kBeyondAnyOffset = 0.25;

// A shift is believed once the doubt that offsets leave is this many times the job's risk. Most jobs end
// far from that limit, so the share that offsets mislead stays under the risk; the benchmark measures it.
constexpr double kDoubtPerRisk = 2;

// Once offsets are this likely to explain a shift, more builds are not worth their time. A judgement; giving
// up blames nobody.
constexpr double kHopelessDoubt = 0.9;

// Some steps that might explain a case's contrasts.
struct Hypothesis {
  struct Term {
    std::function<bool(NodeId)> reaches;
    double shift = 0;  // roughly
  };

  std::vector<Term> terms;
  double log_prior = 0;
};

// The probability of each hypothesis, where every build has an offset of its own, and the size of such
// offsets is learnt from the same contrasts.
[[nodiscard]] std::vector<double> weigh_with_offsets(std::span<const Hypothesis> hypotheses,
                                                     std::span<const Contrast> contrasts,
                                                     const Series& series);

}  // namespace culprit::bisect

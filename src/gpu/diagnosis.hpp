#pragma once

#include <optional>
#include <vector>

#include "gpu/cause.hpp"
#include "gpu/trace.hpp"

namespace culprit::gpu {

// What the timed runs showed of a case.
struct Slowdown {
  double ratio = 1;               // Its time after, over its time before
  std::optional<double> seconds;  // Its time before, unless it is a rate
};

// Why a case got slower, from one trace of each revision: the greatest share first, and none if nothing in
// the traces fits. The traces may hold other cases too, and repeat each as often as they like.
[[nodiscard]] std::vector<Cause> diagnose(const Trace& before, const Trace& after, const Slowdown& slowdown);

}  // namespace culprit::gpu

// Words for the stories that the search's tests tell.
#pragma once

#include <cmath>

#include <gmock/gmock.h>

#include "simulation/lab.hpp"

namespace culprit::bisect::simulation {

inline const Trace& quiet_kernel() { return recorded("quiet", "attention"); }

inline Conclusion search(const FakeHistory& history, const Policy& policy = {}) {
  return FakeLab(history, 1).search(policy);
}

template <typename... Nodes>
auto Suspects(Nodes... nodes) {
  return testing::Field("suspects", &ProvenClaim::suspects, testing::ElementsAre(nodes...));
}

inline auto Holds(double ratio) {
  return testing::AllOf(testing::Field("low", &Interval::low, testing::Le(ratio)),
                        testing::Field("high", &Interval::high, testing::Ge(ratio)));
}

inline auto OfKind(Caveat::Kind kind) { return testing::Field("kind", &NodeCaveat::kind, kind); }
inline auto OfCase(CaseId id) { return testing::Field("id", &Change::id, id); }

}  // namespace culprit::bisect::simulation

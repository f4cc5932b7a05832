#pragma once

#include <compare>
#include <set>
#include <string>

#include "report/results.hpp"

namespace culprit::jobs {

// What tells a case from all others, from one job to the next.
struct CaseName {
  std::string workload;
  std::string name;
  std::string metric;
  std::string unit;

  [[nodiscard]] static CaseName of(const report::CaseChange& change) {
    return {change.workload, change.name, change.metric, change.unit};
  }

  friend auto operator<=>(const CaseName&, const CaseName&) = default;

  static void fields(auto& self, auto&& field) {
    field("workload", self.workload);
    field("case", self.name);
    field("metric", self.metric);
    field("unit", self.unit);
  }
};

// The only cases that count in one stage of a job. Empty for all that the config lets count.
using Focus = std::set<CaseName>;

}  // namespace culprit::jobs

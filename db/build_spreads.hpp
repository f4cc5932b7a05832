// What jobs have learnt of how much two builds of one revision differ.
#pragma once

#include <string>
#include <vector>

#include "db/database.hpp"
#include "model/fields.hpp"

namespace culprit::db {

struct BuildSpread {
  std::string workload;
  std::string case_name;
  std::string metric;
  double spread = 0;

  CULPRIT_FIELDS(workload, case_name, metric, spread)
};

// Of several for one case, a job keeps the largest.
void add_build_spread(Database& database, Id job, const BuildSpread& learnt);

// For each case, that of the latest job before this one. So a job sees the same ones when it resumes.
[[nodiscard]] std::vector<BuildSpread> build_spreads_before(const Database& database, Id job);

}  // namespace culprit::db

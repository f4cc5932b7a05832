// What looking at what ran has told a job, so that it need not look again when it resumes.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "db/records.hpp"
#include "model/hints.hpp"

namespace culprit::db {

struct StageHints {
  std::vector<SlowCode> code;
  std::map<std::size_t, double> factors;  // of the priors of a search's nodes; 1 for those that it leaves out
};

void set_hints(Database& database, Id job, const std::string& stage, const StageHints& hints);
[[nodiscard]] StageHints hints_of(const Database& database, Id job, const std::string& stage);

// Probes that were made side by side, and how long they took together.
void add_probes(Database& database, Id job, long count, double seconds);
[[nodiscard]] std::pair<long, double> probes_of(const Database& database, Id job);

}  // namespace culprit::db

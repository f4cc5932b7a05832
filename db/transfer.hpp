#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "db/records.hpp"

namespace culprit::db {

// A run as it travels between databases, without its job.
struct LooseRun {
  Testbed testbed;
  Time measured;
  Run run;

  bool operator==(const LooseRun&) const = default;
};

// A history from elsewhere.
struct Batch {
  std::vector<Commit> commits;  // The runs' commits, oldest first, or none if they are described already.
  std::vector<LooseRun> runs;
};

struct Imported {
  std::size_t added = 0;  // Samples.
  std::size_t known = 0;
};

// Adds all of it or nothing, but for the readings that are there already: those with the same series,
// commit and samples. Its commits keep their order, whatever their dates.
Imported import_batch(Database& database, Batch batch);

// The history's runs, under their cases' present names, commit by commit from the oldest.
void for_each_run(const Database& database, const std::function<bool(const Commit&)>& wanted,
                  const std::function<void(const Commit&, LooseRun&)>& visit);

}  // namespace culprit::db

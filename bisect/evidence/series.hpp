// All that can be trusted of one case's runs.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bisect/evidence/job_records.hpp"
#include "bisect/statistics/noise.hpp"

namespace culprit::bisect {

struct Series {
  CaseId id = 0;
  Case measured;
  std::vector<Observation> observations;  // in the order run
  Noise noise;
  bool exact = false;             // builds have been run again, and each gave the same value every time
  bool tails_may_differ = false;  // the runs of the ends hint at that, and have yet to settle it
  bool of_means = false;          // only the tails of the ends' samples differ, so each value is a run's mean
  std::size_t repeats = 0;        // the runs of a build that had been run before

  // Leaves out copies below `lowest_copy`, and each build's first run where those are slow: they fill a
  // cache.
  [[nodiscard]] static Series of(const JobRecords& records, CaseId id, std::size_t lowest_copy = 0);

  [[nodiscard]] std::vector<std::span<const Observation>> rounds() const;
};

}  // namespace culprit::bisect

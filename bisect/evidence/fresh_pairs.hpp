// Whether a step shows again when both sides are built again. A build has a level of its own, as when an
// autotuner picks one of two kernels, and a search always ends on two builds that differ.
#pragma once

#include <cstddef>
#include <optional>

#include "bisect/evidence/paired_test.hpp"

namespace culprit::bisect {

// How many fresh builds of each revision are tried before a small step is given up. It is one more than the
// five pairs that make sure, by judgement.
constexpr std::size_t kMostFreshCopies = 6;

// Whether two builds of one source might differ by this shift.
[[nodiscard]] bool builds_may_fake(double shift, const Case& measured);

// A pair is one copy of each of two revisions.
class FreshPairs {
 public:
  enum class Need { nothing, runs, builds, hopeless };

  struct Question {
    NodeId before = 0;
    NodeId after = 0;
    double step = 0;
    double inherited = 0;         // what the two differ by besides the step
    std::size_t first_fresh = 1;  // lower copies pointed at the step, so they can speak only against it
    PairedTest::Filter admits;
    bool builds_suspected = false;  // the job has other signs that builds differ by this much
  };

  FreshPairs(const JobRecords& records, const Series& series, const Question& question);

  // What it takes to believe the step.
  [[nodiscard]] Need need() const;

  [[nodiscard]] std::size_t agreeing() const { return agreeing_; }

  // What they have shown of Case::build_spread, if anything.
  [[nodiscard]] std::optional<double> spread() const;

 private:
  enum class Showing { step, no_step, too_few_runs, too_noisy };

  [[nodiscard]] static Showing showing_of(const PairedTest& pair, const JobRecords& records,
                                          const Series& series, const Question& question);

  double size_;
  bool plain_;
  std::size_t needed_;
  std::size_t agreeing_ = 0;
  std::size_t disagreeing_ = 0;
  std::optional<Showing> latest_;  // of the fresh ones
};

}  // namespace culprit::bisect

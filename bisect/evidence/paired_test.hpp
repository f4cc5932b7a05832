// One case on two revisions, judged from the rounds in which they ran side by side.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "bisect/conclusion.hpp"
#include "bisect/evidence/series.hpp"
#include "bisect/statistics/rank_test.hpp"

namespace culprit::bisect {

class PairedTest {
 public:
  using Filter = std::function<bool(const Observation&)>;

  // Counts the runs that `admits` accepts; all of them without it.
  PairedTest(const Series& series, NodeId before, NodeId after, const Filter& admits = {},
             RankTest::Aim aim = RankTest::Aim::change);

  [[nodiscard]] std::size_t pairs() const { return ranks_.pairs(); }
  [[nodiscard]] double shift() const { return shift_; }

  // That the true shift lies beyond `beyond` in `direction`, as RankTest counts evidence.
  [[nodiscard]] double evidence(Direction direction, double beyond = 0) const;

  // Whether the runs of the two lie in tight groups far apart, even for one of so many `cases`. It is a
  // strong hint, and no proof.
  [[nodiscard]] bool looks_clear(double cases) const;

  // Whether runs that are far slower than the others of their round are more common after, by so many
  // standard errors. Luck passes the default about once in 500 cases, for all the looks at it.
  [[nodiscard]] bool has_more_slow_runs(double errors = 3.5) const;

  // Slower or faster: the estimate reaches the threshold, and the chance of such evidence without a change
  // is under `risk`, both directions together. Same: the change is shown to lie within the threshold, at
  // a few times `same_risk`, and slow runs have not become much more common.
  [[nodiscard]] Verdict verdict(double risk, double same_risk) const;

  // With an interval that misses the truth with probability `risk`; for `same`, with the one that showed it.
  [[nodiscard]] Change change(Verdict verdict, double risk) const;

 private:
  [[nodiscard]] std::optional<Interval> interval(double needed, RankTest::Aim aim) const;
  void count_slow_runs(const std::vector<double>& before, const std::vector<double>& after);
  // By how much the share of slow runs has risen, with so many standard errors added.
  [[nodiscard]] double rise_in_slow_runs(double errors) const;

  CaseId id_;
  Case measured_;
  RankTest::Aim aim_;
  RankTest ranks_;
  std::vector<double> before_;  // values, not levels
  std::vector<double> after_;
  double shift_ = 0;
  double slow_before_ = 0;  // how many runs
  double slow_after_ = 0;
  bool exact_ = false;
  bool of_means_;
  bool tails_may_differ_;
  std::size_t repeats_;
};

[[nodiscard]] constexpr Verdict verdict_of(Direction direction) {
  return direction == Direction::worse ? Verdict::slower : Verdict::faster;
}

[[nodiscard]] constexpr bool is_change(Verdict verdict) {
  return verdict == Verdict::slower || verdict == Verdict::faster;
}

// The ratios for the shifts from `low` to `high`.
[[nodiscard]] Interval ratios_between(double low, double high, const Case& measured);

}  // namespace culprit::bisect

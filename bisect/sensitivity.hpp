// How small a change a case can show, judged from runs of one unchanged build.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace culprit::bisect {

struct Sensitivity {
  double noise = 0;            // the spread between processes, as a fraction; 0 for an exact count
  double smallest_change = 0;  // the fraction that a comparison shows 9 times in 10 within its bounded effort
  // The runs, of both revisions together, that show a change as large as the threshold. It may be more
  // than a comparison would spend: then smallest_change is above the threshold.
  std::size_t runs_for_threshold = 0;
};

// `summaries` has one summarise() value for each process, in the order run. `cases` is the size of the
// suite, for which a comparison corrects. Empty with fewer than three values.
[[nodiscard]] std::optional<Sensitivity> sensitivity(std::span<const double> summaries, double threshold,
                                                     double confidence, std::size_t cases);

}  // namespace culprit::bisect

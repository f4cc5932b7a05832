// Which figures that Culprit did not read differ between two revisions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/parse.hpp"

namespace culprit::formats {

// What the runs of one workload at one revision printed.
struct UnreadSide {
  std::string commit;                          // whose short hash may look like a number
  std::vector<std::vector<std::string>> runs;  // the unread lines of each, in their order
};

struct FigureChange {
  std::string before;  // a typical line of each side
  std::string after;
  std::string unit;               // empty unless it is a time's or a rate's
  bool constant = false;          // all runs of a side agree on it
  bool worse = false;             // it is a time that rose or a rate that fell
  std::optional<RegexRule> rule;  // reads it from every run's lines; only the first few changes are given one
};

// The figures that differ by more than `threshold`, and by clearly more than they do from run to run. Those
// that look most like a measurement come first, one for each shape of line.
[[nodiscard]] std::vector<FigureChange> figure_changes(const UnreadSide& before, const UnreadSide& after,
                                                       double threshold);

}  // namespace culprit::formats

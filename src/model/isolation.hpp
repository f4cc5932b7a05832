// From a change to the lines that carry its slowdown, and a patch that wins the time back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/fields.hpp"

namespace culprit {

// Changed lines, in the later revision and without context. Where it only removes some, `line` is the one
// that follows them. A file that changes as a whole, such as a binary one, has no line.
struct Hunk {
  std::string file;
  long line = 0;
  long lines = 0;
  bool needed = false;  // it is listed only because the others do not build or run without it

  CULPRIT_FIELDS(file, line, lines, needed)
};

// The fewest hunks of a change that carry its slowdown.
struct Isolation {
  std::vector<Hunk> hunks;
  long of = 0;
  std::optional<double> share;  // of the leading case's slowdown, with these hunks alone
  std::optional<std::array<double, 2>> interval;
  bool smallest = true;  // false if the budget, noise or broken mixes kept it from narrowing them further
  std::string diff;      // of these hunks
  std::vector<std::string> builds;  // the checkouts that are built without them and with them
  std::string name;                 // of the leading case

  CULPRIT_FIELDS(hunks, of, share, interval, smallest, diff, builds, ("case", name))
};

// A patch that takes an isolation's hunks back, and what it was measured to recover.
struct Remedy {
  std::string patch;
  std::optional<double> recovered;  // the share of the leading case's slowdown
  std::optional<std::array<double, 2>> interval;
  std::string onto;  // the revision that it applies to, as people name it
  std::string onto_commit;
  std::vector<std::string> conflicts;  // at the bad end, if it is for the culprit on that account
  bool broken = false;                 // the same, as the patched bad end does not build or run
  std::int64_t job = 0;                // that measured it
  std::string of;                      // the culprit, where that job may have several

  CULPRIT_FIELDS(patch, recovered, interval, onto, onto_commit, conflicts, broken, job, of)
};

}  // namespace culprit

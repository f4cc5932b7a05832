// A probe compiles one translation unit at a revision, to see whether a kernel or a function changed.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "binary/functions.hpp"
#include "binary/line_table.hpp"
#include "lab/units.hpp"

namespace culprit::lab {

struct ProbeRequest {
  std::string commit;
  // As different builds compiled it. Each is tried until one works, and must have been probed in its own
  // build.
  std::vector<Unit> units;
  ProbeTarget target;
  std::vector<std::string> names;  // whose lines are wanted; only in a unit's own build
};

struct Probe {
  std::optional<std::vector<binary::Function>> functions;  // nothing if it failed
  std::set<std::string> inputs;                            // what it read, by their paths in the repository
  std::vector<std::string> read;                           // for Unit::read, in the unit's own build
  bool reads_a_made_file = false;
  binary::Lines lines;  // by their paths in the repository
};

}  // namespace culprit::lab

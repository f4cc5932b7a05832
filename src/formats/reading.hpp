#pragma once

#include <string>
#include <vector>

#include "formats/units.hpp"

namespace culprit::formats {

// The samples of one metric of one case, from one run. In one output, case and metric identify it.
struct Reading {
  std::string case_name;
  std::string metric;
  std::string unit;  // see Unit::name
  Better better = Better::lower;
  bool decides = false;        // the format's default metric: at most one for each case
  std::vector<double> values;  // finite, and never empty

  bool operator==(const Reading&) const = default;
};

// Something in the output that gave no reading, such as a skipped or failed case.
struct Note {
  std::string case_name;  // empty if it is about the whole output
  std::string text;       // a whole sentence, which names the case

  bool operator==(const Note&) const = default;
};

struct Parsed {
  std::string format;             // empty if no format was recognised
  std::vector<Reading> readings;  // in the output's order; empty too if no case of a known format ran
  std::vector<Note> notes;

  [[nodiscard]] bool recognised() const { return !format.empty(); }
  bool operator==(const Parsed&) const = default;
};

}  // namespace culprit::formats

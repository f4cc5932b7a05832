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
  double step = 0;             // what the last printed digit is worth, in `unit`; 0 if that is not known

  bool operator==(const Reading&) const = default;
};

// Something in the output that is no reading.
struct Note {
  enum class Kind {
    remark,   // `text` is a whole sentence, which names the case: that it was skipped, for one
    failed,   // likewise, where the tool says that the case failed
    unread,   // `text` is a line of the output that gave no reading
    rounded,  // `text` is the number Reading::step of a time or rate, where that is over 0.1% of it
  };

  std::string case_name;  // empty if it is about the whole output
  std::string text;
  Kind kind = Kind::remark;

  [[nodiscard]] bool is_sentence() const { return kind == Kind::remark || kind == Kind::failed; }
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

#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "model/fields.hpp"

namespace culprit {

enum class Better { lower, higher };
constexpr auto names(Better) { return std::to_array<std::string_view>({"lower", "higher"}); }

// The samples of one metric of one case, from one run. In one run, case, metric and unit identify it.
struct Reading {
  std::string case_name;
  std::string metric;
  std::string unit;
  Better better = Better::lower;
  bool decides = true;          // whether a change in it counts: by its format, and then by the config
  std::vector<double> samples;  // finite, and never empty
  double step = 0;              // what the last printed digit is worth, in `unit`; 0 if that is not known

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

}  // namespace culprit

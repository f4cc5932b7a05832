#pragma once

#include <string>
#include <vector>

#include "formats/units.hpp"

namespace culprit::formats {

struct Parsed {
  std::string format;             // empty if no format was recognised
  std::vector<Reading> readings;  // in the output's order; empty too if no case of a known format ran
  std::vector<Note> notes;

  [[nodiscard]] bool recognised() const { return !format.empty(); }
  bool operator==(const Parsed&) const = default;
};

}  // namespace culprit::formats

#pragma once

#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/parse.hpp"
#include "support/error_matchers.hpp"

namespace culprit::formats {

using test::fails_with;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Each reading as "case | metric | values unit", with * after the metric that decides and ^ after a
// unit for which higher is better.
inline std::vector<std::string> shown(const Parsed& parsed) {
  std::vector<std::string> lines;
  for (const Reading& reading : parsed.readings) {
    std::string line =
        fmt::format("{} | {}{} |", reading.case_name, reading.metric, reading.decides ? "*" : "");
    for (const double value : reading.samples) line += fmt::format(" {:.9g}", value);
    lines.push_back(fmt::format("{} {}{}", line, reading.unit, reading.better == Better::higher ? "^" : ""));
  }
  return lines;
}

inline std::vector<std::string> notes(const Parsed& parsed) {
  std::vector<std::string> texts;
  for (const Note& note : parsed.notes) texts.push_back(note.text);
  return texts;
}

// The cases that failed.
inline std::vector<std::string> failures(const Parsed& parsed) {
  std::vector<std::string> names;
  for (const Note& note : parsed.notes) {
    if (note.kind == Note::Kind::failed) names.push_back(note.case_name);
  }
  return names;
}

}  // namespace culprit::formats

#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

#include "base/error.hpp"
#include "formats/parse.hpp"

namespace culprit::formats {

// Whether parse() keeps Reading's promises for this text, or refuses it with an Error.
inline bool keeps_promises(std::string_view text, const Options& options) {
  Parsed parsed;
  try {
    parsed = parse(text, options);
  } catch (const Error&) {
    return true;
  }
  std::set<std::pair<std::string, std::string>> seen;
  std::set<std::string> decided;
  return std::ranges::all_of(parsed.readings, [&](const Reading& reading) {
    const auto usable = [&](double value) {
      return std::isfinite(value) && (value >= 0 || reading.unit != "s");
    };
    return !reading.samples.empty() && std::ranges::all_of(reading.samples, usable) &&
           seen.emplace(reading.case_name, reading.metric).second &&
           (!reading.decides || decided.insert(reading.case_name).second);
  });
}

}  // namespace culprit::formats

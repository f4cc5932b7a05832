#pragma once

#include <string>
#include <vector>

#include "report/page.hpp"

namespace culprit::report {

struct ParsedReading {
  std::string name;
  std::string metric;
  std::string unit;
  std::string better;
  bool decides = false;
  std::vector<double> values;

  static void fields(auto& self, auto&& field) {
    field("case", self.name);
    field("metric", self.metric);
    field("unit", self.unit);
    field("better", self.better);
    field("decides", self.decides);
    field("values", self.values);
  }
};

// What `culprit parse` read in an output.
struct ParseResult {
  std::string format;
  std::vector<ParsedReading> readings;
  std::vector<std::string> caveats;

  static void fields(auto& self, auto&& field) {
    field("format", self.format);
    field("readings", self.readings);
    field("caveats", self.caveats);
  }
};

void draw(Page& page, const ParseResult& result);

}  // namespace culprit::report

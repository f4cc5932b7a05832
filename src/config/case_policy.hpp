#pragma once

#include "config/config.hpp"
#include "formats/reading.hpp"

namespace culprit::config {

// What the settings make of one metric of one case.
struct CasePolicy {
  bool decides = false;   // it is a metric that the user or else its format picked
  bool selected = false;  // its case is neither muted nor left out by --case
  double threshold = 0;
  Better better = Better::lower;
  bool direction_known = false;  // else `better` is only a default, and a change is a rise or a fall

  [[nodiscard]] bool counts() const { return decides && selected; }
};

// Looks at all of the reading but its values.
[[nodiscard]] CasePolicy policy_for(const Config& config, const Reading& reading);

}  // namespace culprit::config

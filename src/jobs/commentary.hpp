#pragma once

#include <optional>

#include "bisect/search.hpp"
#include "jobs/experiment.hpp"
#include "jobs/range.hpp"

namespace culprit::jobs {

[[nodiscard]] report::Point point_of(const Range& range, bisect::NodeId node, std::optional<double> ratio);

// Turns a search's progress into the job's events, and into what `culprit jobs` and the pages show of it.
class Commentary {
 public:
  Commentary(const Experiment& experiment, const Range& range) : experiment_(experiment), range_(range) {}

  // Call it before each step, and with Done.
  void tell(const bisect::Search& search, const bisect::Progress& progress, const bisect::Step& step);

 private:
  const Experiment& experiment_;
  const Range& range_;
  bool reproduced_ = false;
  std::optional<bisect::CaseId> lead_;        // the case that `state_` is about
  std::optional<bisect::CaseId> last_named_;  // the case that the latest builds were for
  report::SearchState state_;
};

}  // namespace culprit::jobs

#pragma once

#include <optional>

#include "bisect/search.hpp"
#include "engine/search.hpp"

namespace culprit::engine {

// Tells the user, and the job's live page, how a search goes.
class Commentary {
 public:
  // All must outlive it.
  Commentary(const Events& events, Job& job, const CaseTable& cases, const Range& range)
      : events_(events), job_(job), cases_(cases), range_(range) {}

  // `step` is the one that the search is about to take.
  void tell(const bisect::Search& search, const bisect::Progress& progress, const bisect::NextStep& step,
            const std::optional<Hints>& hints);

  // The cases that the search has followed so far, as they differ between the ends.
  [[nodiscard]] const Changes& leads() const { return leads_; }

 private:
  const Events& events_;
  Job& job_;
  const CaseTable& cases_;
  const Range& range_;
  bool reproduced_ = false;
  Changes leads_;
  std::optional<bisect::CaseId> lead_;        // the case that `state_` is about
  std::optional<bisect::CaseId> last_named_;  // the case that the latest builds were for
  SearchState state_;
};

}  // namespace culprit::engine

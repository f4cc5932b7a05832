// Hints from what ran: the guide of a search. docs/hints.md explains them.
#pragma once

#include <list>
#include <optional>
#include <vector>

#include "investigate/hints/followed_code.hpp"

namespace culprit::investigate {

// Whether a range may get any: the config allows them, and its commits hold source that can be followed.
[[nodiscard]] bool may_get_hints(const engine::Workspace& workspace, const engine::Range& range);

// Whatever goes wrong in looking costs only the hints, and becomes a caveat.
class CodeHints {
 public:
  // The last two must outlive it.
  CodeHints(Investigation investigation, const engine::Range& range, Caveats& caveats);

  // Traces or profiles the ends when it is first asked, if that should save more than it costs. Each time
  // after that, it probes among the suspects for as long as that tells more than a build.
  [[nodiscard]] std::optional<engine::Advice> advise(const engine::Outlook& outlook);

  // Those of all the slow code, on the slower end.
  [[nodiscard]] binary::Lines lines() const;

 private:
  void look_at_ends(const engine::Outlook& outlook);
  [[nodiscard]] engine::Advice advice() const;

  Investigation investigation_;
  const engine::Range& range_;
  Caveats& caveats_;
  bool has_looked_ = false;
  std::list<FollowedCode> followed_;
};

}  // namespace culprit::investigate

// Which of the steps in a case's model are dealt with, and which are worth following.
#pragma once

#include <optional>
#include <vector>

#include "bisect/locate/rivals.hpp"
#include "bisect/proof/search_state.hpp"

namespace culprit::bisect {

// A jump of this share of the threshold is followed, because its estimate may yet reach it. A judgement.
constexpr double kNearThreshold = 0.7;

struct Leads {
  std::vector<Jump> proven;
  std::vector<Jump> left;       // all the others, largest first
  std::vector<Jump> promising;  // those of them that more work might turn into findings
};

[[nodiscard]] Leads leads_of(const SearchState& search, CaseId id);

// Whether the steps that are left are many and alike, as those of a slow creep are.
[[nodiscard]] bool looks_like_creep(const SearchState& search, CaseId id, const Leads& leads);

// The models that have a further step, large enough to be worth looking for beside the `proven` ones.
[[nodiscard]] Rivals remainder_rivals(const SearchState& search, CaseId id, const std::vector<Jump>& proven);

// A built commit's shift from the good end, as measured against the builds that it ran beside. Empty without
// runs.
[[nodiscard]] std::optional<double> measured_shift(const SearchState& search, CaseId id, NodeId node);

// Where the jump may well be: its region, and those that the runs have not told from it. Ascending.
[[nodiscard]] std::vector<NodeId> suspects_of(const SearchState& search, CaseId id, const Jump& jump);

}  // namespace culprit::bisect

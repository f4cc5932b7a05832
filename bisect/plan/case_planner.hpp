// The work on one case that has changed: where to build, and what to run.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "bisect/locate/rivals.hpp"
#include "bisect/plan/plan.hpp"
#include "bisect/proof/leads.hpp"

namespace culprit::bisect {

// Valid until the next change to the search's state.
class CasePlanner {
 public:
  CasePlanner(const SearchState& search, CaseId id);

  [[nodiscard]] bool has_proof() const { return !leads_.proven.empty(); }

  // The next step in locating or confirming one of the model's jumps, the largest first.
  [[nodiscard]] std::optional<Plan> follow_leads() const;

  // The next runs in looking for a step that the model lacks.
  [[nodiscard]] std::optional<Plan> account() const;

 private:
  [[nodiscard]] std::optional<Plan> follow(const Jump& jump) const;
  [[nodiscard]] std::optional<Plan> run_ends_again() const;
  [[nodiscard]] PlannedRound run_again(const Jump& jump, const Rivals& rivals, const Match& match) const;
  [[nodiscard]] std::optional<PlannedRound> run_alone(const Jump& jump, const Rivals& rivals) const;
  [[nodiscard]] PlannedRound round_of(const Match& match, Phase phase, std::size_t pairs) const;
  [[nodiscard]] Match best_match(const Rivals& rivals) const;
  [[nodiscard]] bool exhausted() const;

  const SearchState& search_;
  const JobRecords& records_;
  CaseId id_;
  WorkloadId workload_;
  const Noise& noise_;
  const CaseModel& case_model_;
  Leads leads_;
};

// About how long the runs take that show on which side of a step of size `shift` a build is.
[[nodiscard]] double seconds_to_judge(const SearchState& search, CaseId id, double shift);

// About how long the runs take that confirm such a step.
[[nodiscard]] double seconds_to_confirm(const SearchState& search, CaseId id, double shift);

// Whether one more build would leave too little of the budget to confirm anything of a followed case.
[[nodiscard]] bool short_of_time(const SearchState& search, CaseId id);

}  // namespace culprit::bisect

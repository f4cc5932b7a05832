#include "bisect/plan/plan.hpp"

#include <algorithm>

#include "bisect/evidence/health.hpp"
#include "bisect/plan/case_planner.hpp"
#include "bisect/plan/reproduce.hpp"
#include "bisect/proof/remainder.hpp"

namespace culprit::bisect {
namespace {

// One commit often moves a whole suite. Past this many cases, one gets a model only if it needs one. A
// judgement, which bounds the time of planning.
constexpr std::size_t kModelledCases = 12;

// Every run informs all the followed cases of its workload.
Plan for_all_followed(const SearchState& search, Plan plan) {
  if (auto* round = std::get_if<PlannedRound>(&plan.step)) {
    const WorkloadId workload = round->runs.front().workload;
    round->cases = search.followed();
    std::erase_if(round->cases, [&](CaseId id) { return search.records().cases()[id].workload != workload; });
    std::sort(round->cases.begin(), round->cases.end());
  }
  return plan;
}

}  // namespace

Plan plan_next(const SearchState& search) {
  if (broken_end(search.records(), search.good(), search.bad())) return {};
  if (auto step = reproduce(search, Thoroughness::enough_to_start)) return {.step = std::move(*step)};
  std::vector<CasePlanner> planners;
  for (const CaseId id : search.followed()) {
    if (planners.size() >= kModelledCases && seems_explained(search, id)) continue;
    if (auto plan = planners.emplace_back(search, id).follow_leads())
      return for_all_followed(search, std::move(*plan));
  }
  for (const CasePlanner& planner : planners) {
    if (auto plan = planner.account()) return for_all_followed(search, std::move(*plan));
  }
  if (std::any_of(planners.begin(), planners.end(), [](const CasePlanner& p) { return p.has_proof(); }))
    return {};
  return {.step = reproduce(search, Thoroughness::until_verdicts).value_or(Done{})};
}

}  // namespace culprit::bisect

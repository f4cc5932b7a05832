#include "bisect/plan/plan.hpp"

#include <algorithm>

#include "bisect/evidence/health.hpp"
#include "bisect/plan/pursuit.hpp"
#include "bisect/plan/reproduce.hpp"
#include "bisect/proof/remainder.hpp"

namespace culprit::bisect {
namespace {

// One commit often moves a whole suite. Past this many cases, one gets a model only if it needs one.
constexpr std::size_t kModelledCases = 12;

// Every run informs all the followed cases of its workload.
Plan for_all_followed(const Dossier& dossier, Plan plan) {
  if (auto* round = std::get_if<Round>(&plan.step)) {
    const WorkloadId workload = round->runs.front().workload;
    round->cases = dossier.followed();
    std::erase_if(round->cases, [&](CaseId id) { return dossier.ledger().cases()[id].workload != workload; });
    std::sort(round->cases.begin(), round->cases.end());
  }
  return plan;
}

}  // namespace

Plan plan_next(const Dossier& dossier) {
  if (broken_end(dossier.ledger(), dossier.good(), dossier.bad())) return {};
  if (auto step = reproduce(dossier, Thoroughness::enough_to_start)) return {.step = std::move(*step)};
  std::vector<Pursuit> pursuits;
  for (const CaseId id : dossier.followed()) {
    if (pursuits.size() >= kModelledCases && seems_explained(dossier, id)) continue;
    if (auto plan = pursuits.emplace_back(dossier, id).follow_leads())
      return for_all_followed(dossier, std::move(*plan));
  }
  for (const Pursuit& pursuit : pursuits) {
    if (auto plan = pursuit.account()) return for_all_followed(dossier, std::move(*plan));
  }
  if (std::any_of(pursuits.begin(), pursuits.end(), [](const Pursuit& p) { return p.has_proof(); }))
    return {};
  return {.step = reproduce(dossier, Thoroughness::until_verdicts).value_or(Done{})};
}

}  // namespace culprit::bisect

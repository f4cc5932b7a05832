#include "watch/nightly/lost_head.hpp"

#include <algorithm>

namespace culprit::watch {
namespace {

bool has_subject_of(const Move& move, const Alert& alert) {
  return move.finding.commit() && alert.commit &&
         move.finding.details().front().subject == alert.cause.finding.details().front().subject;
}

}  // namespace

void step_back(Watch& watch, const git::Repository& repository, const std::string& head) {
  std::erase_if(watch.anchors, [&](const Anchor& anchor) { return !repository.contains(anchor.commit); });
  if (watch.last.empty() || repository.contains(watch.last)) return;
  auto& heads = watch.heads;
  while (!heads.empty() &&
         !(repository.contains(heads.back()) && repository.is_ancestor(heads.back(), head))) {
    watch.lost_heads.push_back(heads.back());
    heads.pop_back();
  }
  watch.last = heads.empty() ? "" : heads.back();
  watch.levels.clear();
}

void settle_lost_culprits(AlertBook& book, const git::Repository& repository,
                          const std::vector<TrackedAlert>& standing, const std::vector<Move>& moves,
                          const NightlyResult& night, const std::vector<std::string>& lost_heads) {
  for (const auto& tracked : standing) {
    const auto& alert = tracked.alert;
    if (std::ranges::count(lost_heads, alert.cause.to) == 0 || repository.contains(alert.commit.value_or("")))
      continue;
    if (!tracked.told.empty()) continue;  // a creep that began before its last step
    const auto again =
        std::ranges::find_if(moves, [&](const auto& one) { return has_subject_of(one, alert); });
    if (again != moves.end()) {
      book.rename(*alert.commit, *again->finding.commit());
      continue;
    }
    Changes gains;
    for (const auto& loss : alert.cases) {
      const auto* now = find_case(night.cases, CaseName::of(loss));
      if (night.base == night.head || (now != nullptr && now->verdict != Verdict::unsure))
        gains.push_back(reversed(loss));
    }
    book.enter({Mover::force_push,
                lost_heads.front(),
                night.head,
                {.direction = Direction::improvement, .cases = gains},
                night.job});
  }
}

}  // namespace culprit::watch

#include "investigate/isolation/mixes.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "engine/case_watch.hpp"

namespace culprit::investigate {
namespace {

// The interval is as wide as the two changes' intervals together allow.
Share share_by(const CaseChange& change, const CaseChange& step, double (*share)(double ratio, double step)) {
  if (!(change.ratio > 0) || !(step.ratio > 0)) return {};
  Share result{share(*change.ratio, *step.ratio)};
  if (!change.interval) return result;
  std::vector<double> bounds;
  for (const double ratio : *change.interval) {
    for (const double whole : step.interval.value_or(std::array{*step.ratio, *step.ratio}))
      bounds.push_back(share(ratio, whole));
  }
  result.interval = {std::ranges::min(bounds), std::ranges::max(bounds)};
  return result;
}

}  // namespace

// Times add up, and rates do not.
Share share_carried(const CaseChange& change, const CaseChange& step) {
  if (step.higher_is_better)
    return share_by(change, step,
                    [](double ratio, double whole) { return (1 / ratio - 1) / (1 / whole - 1); });
  return share_by(change, step, [](double ratio, double whole) { return (ratio - 1) / (whole - 1); });
}

// Undoing all of the step would make the ratio 1 / step. Where other changes have moved the case since, it is
// the time won back that counts.
Share share_recovered(const CaseChange& change, const CaseChange& step) {
  constexpr double machines_drift = 0.1;
  auto share =
      share_by(change, step, [](double ratio, double whole) { return (1 - ratio) / (1 - 1 / whole); });
  if (!share.value || !(change.before > 0) || !(step.after > 0)) return share;
  const double level = *change.before / *step.after;
  if (std::abs(std::log(level)) < machines_drift) return share;
  if (step.higher_is_better)
    share = share_by(change, step, [](double ratio, double whole) { return (1 - 1 / ratio) / (1 - whole); });
  const double scale = step.higher_is_better ? 1 / level : level;
  *share.value *= scale;
  if (share.interval) share.interval = {scale * share.interval->front(), scale * share.interval->back()};
  return share;
}

Mixes::Mixes(const Investigation& investigation, Culprit culprit, CaseChange step)
    : investigation_(investigation),
      culprit_(std::move(culprit)),
      step_(std::move(step)),
      hunks_(culprit_.source.repository.hunks(culprit_.parent, culprit_.commit)) {
  for (std::size_t i = 0; i < hunks_.size(); ++i) all_.insert(i);
  commits_ = {{{}, culprit_.parent}, {all_, culprit_.commit}};
  for (const auto& [mix, commit] : commits_) working_[culprit_.source.revision_at(commit)] = true;
}

std::string Mixes::commit_of(const Mix& mix) {
  if (const auto known = commits_.find(mix); known != commits_.end()) return known->second;
  std::vector<const git::Hunk*> some;
  for (const auto hunk : mix) some.push_back(&hunks_[hunk]);
  return commits_[mix] = culprit_.source.repository.with_hunks(culprit_.parent, culprit_.commit, some);
}

Revision Mixes::revision_of(const Mix& mix) {
  auto revision = culprit_.source.revision_at(commit_of(mix));
  if (mix.empty() || mix == all_) return revision;
  investigation_.workspace.executor->may_be_broken(revision.commit);
  revision.name = fmt::format("{} of {}", mix.size(), count_of(std::ssize(all_), "hunk"));
  return revision;
}

engine::Range Mixes::chain(Mix base, const std::vector<Mix>& steps) {
  std::vector revisions{revision_of(base)};
  for (const auto& step : steps) {
    base = joined(std::move(base), step);
    revisions.push_back(revision_of(base));
  }
  return engine::Range::chain(std::move(revisions));
}

engine::StagePlan Mixes::plan_for(const std::vector<Revision>& revisions) {
  constexpr double least_share = 0.1;
  std::vector question{step_.workload, step_.name, step_.metric};
  for (const auto& revision : revisions) question.push_back(revision.commit);
  const auto hash = hash_of(question);
  return {.name = fmt::format("{} {} {}", engine::stage_of_mixes, hash, ++stages_[hash]),
          .focus = names_of({step_}),
          .broken_ends = engine::BrokenEnds::give_up,
          .least_change = step_.ratio > 0 ? std::expm1(least_share * size_of(step_)) : 0};
}

bool Mixes::works(const Mix& mix) { return works(revision_of(mix)); }

bool Mixes::works(const Revision& revision) {
  if (is_out_of_budget()) return true;  // Nothing more is measured, so nothing need be learnt.
  if (const auto known = working_.find(revision); known != working_.end()) return known->second;
  auto& [workspace, job, focus] = investigation_;
  job.checkpoint();
  return working_[revision] = job.runner().tries_out(std::string(engine::stage_of_mixes),
                                                     {revision, lab::clean_copy(workspace.config)}, step_);
}

bool Mixes::learn_from_complaint(const Mix& broken, const Mix& working) {
  working_[revision_of(broken)] = false;
  return needs_.learn(broken, working, investigation_.job.runner().complaint_of(revision_of(broken)));
}

std::size_t Mixes::first_turn(const Mix& base, std::span<const Mix> steps, bool base_works) {
  std::size_t low = 0, high = steps.size();
  while (high - low > 1 && !is_out_of_budget()) {
    const auto middle = (low + high) / 2;
    (works(joined(base, steps.first(middle))) == base_works ? low : high) = middle;
  }
  return low;
}

std::optional<CaseChange> Mixes::compare(const Revision& before, const Revision& after) {
  const auto compared =
      engine::compare(investigation_.workspace, investigation_.job, plan_for({before, after}), before, after);
  if (!compared.finished) run_out_of_budget();
  const auto* change = find_case(compared.cases, CaseName::of(step_));
  return change != nullptr && (compared.finished || change->verdict != Verdict::unsure)
             ? std::optional(*change)
             : std::nullopt;
}

}  // namespace culprit::investigate

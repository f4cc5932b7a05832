#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/changes.hpp"
#include "jobs/follow_up.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

// A step on the good branch moves the good end, so it accounts for its inverse between the ends.
void account_for(const report::CaseChange& step, double threshold, Changes& unexplained) {
  const auto left = std::ranges::find(unexplained, CaseName::of(step), &CaseName::of);
  if (left == unexplained.end()) return;
  if (left->ratio && left->interval && step.ratio && step.interval) {
    *left->ratio *= *step.ratio;
    left->interval = {left->interval->at(0) * step.interval->at(0),
                      left->interval->at(1) * step.interval->at(1)};
    if (left->before) *left->before /= *step.ratio;
    const bool excludes_no_change = left->interval->at(0) > 1 || left->interval->at(1) < 1;
    if (excludes_no_change && std::abs(*left->ratio - 1) >= threshold) return;
  }
  unexplained.erase(left);
}

}  // namespace

void search_good_branch(Job& job, const report::Revision& good, const report::Revision& bad,
                        const Scope& scope, Searched& searched) {
  auto& workspace = job.workspace();
  auto& result = searched.result;
  if (!searched.finished || result.unexplained.empty()) return;
  const report::Revision base{.commit = workspace.repository.merge_base(good.commit, bad.commit).value(),
                              .toolchain = good.toolchain};
  if (base.commit == good.commit) return;

  const auto range = range_between(workspace, base, good, scope);
  const auto branch = fmt::format("{}..{}", short_hash(base.commit), report::revision_label(good));
  workspace.events(report::Note{
      fmt::format("Searching the good end's own branch, {}, {}", branch, count_of(range.commits, "commit"))});
  auto side = search_range(job, "good branch", range, BrokenEnds::give_up);
  searched.finished = side.finished;
  if (side.conclusion.broken_end) {
    result.caveats.push_back(
        fmt::format("{} was not searched: the merge base does not build or run.", branch));
    return;
  }

  auto open_cases = result.unexplained;
  for (auto& finding : side.result.findings) {
    // What both branches got, as by a cherry-pick, makes no difference between the ends.
    const auto matters = [&](const auto& change) {
      return find_case(open_cases, CaseName::of(change)) != nullptr;
    };
    if (std::ranges::none_of(finding.cases, matters)) continue;
    for (const auto& change : finding.cases)
      account_for(change, workspace.config.threshold, result.unexplained);
    finding.on_good_branch = true;
    result.findings.push_back(std::move(finding));
  }
  if (result.findings.empty()) return;
  const bool all_named =
      std::ranges::all_of(result.findings, [](const auto& one) { return one.commit.has_value(); });
  result.outcome = all_named ? report::Outcome::found : report::Outcome::narrowed;
}

}  // namespace culprit::jobs

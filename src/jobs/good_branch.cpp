#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/changes.hpp"
#include "jobs/follow_up.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

// A step on the good branch moves the good end, so it accounts for its inverse between the ends.
void account_for(const config::Config& config, const report::CaseChange& step, Changes& unexplained) {
  const auto name = CaseName::of(step);
  const auto left = std::ranges::find(unexplained, name, &CaseName::of);
  if (left == unexplained.end()) return;
  if (left->ratio > 0 && step.ratio > 0) {
    if (left->before) *left->before /= *step.ratio;
    *left = followed_by(*left, step, threshold_of(config, name));
    if (left->verdict != report::Verdict::same) return;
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
    for (const auto& change : finding.cases) account_for(workspace.config, change, result.unexplained);
    finding.on_good_branch = true;
    result.findings.push_back(std::move(finding));
  }
  if (result.findings.empty()) return;
  const bool all_named =
      std::ranges::all_of(result.findings, [](const auto& one) { return one.commit.has_value(); });
  result.outcome = all_named ? report::Outcome::found : report::Outcome::narrowed;
}

}  // namespace culprit::jobs

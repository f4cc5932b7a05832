#include "jobs/explain.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "jobs/compare.hpp"
#include "jobs/explainer.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

using config::When;

// Each may cost two traced runs.
constexpr std::size_t cases_of_a_finding = 3;
constexpr std::size_t cases_of_a_comparison = 10;

bool sees_a_gpu(Workspace& workspace) {
  return workspace.config.explain == When::always || !workspace.lab.machine().gpu.empty();
}

// `ratio` is the reverted tree's to the bad end's. Undoing all of the culprit's step would make it 1 / step.
double recovered_share(double ratio, double step) { return (1 - ratio) / (1 - 1 / step); }

report::Revert try_revert(Job& job, const report::Revision& bad, const report::Finding& finding) {
  auto& workspace = job.workspace();
  const auto [commit, conflicts] = workspace.repository.revert(*finding.commit, bad.commit);
  report::Revert revert{report::revision_label(bad), conflicts};
  if (!commit) return revert;
  workspace.mark_private(*commit);

  const auto& step = finding.cases.front();
  const report::Revision reverted{"the revert of " + report::revision_label({.commit = *finding.commit}),
                                  *commit, bad.toolchain};
  const auto trial = try_comparison(job, "revert " + *finding.commit, bad, reverted, {step});
  revert.broken = !trial;
  if (!trial) return revert;
  const auto change =
      std::ranges::find_if(trial->cases, [&](const auto& one) { return report::same_case(one, step); });
  if (change == trial->cases.end() || !change->ratio || !(step.ratio > 0)) return revert;
  revert.recovered = recovered_share(*change->ratio, *step.ratio);
  if (change->interval) {
    const auto [low, high] = *change->interval;
    revert.interval = {recovered_share(low, *step.ratio), recovered_share(high, *step.ratio)};
    std::ranges::sort(*revert.interval);
  }
  return revert;
}

// Reverting the bad end itself gives its parent, which has been measured.
bool wants_revert(const Job& job, const report::Revision& bad, const report::Finding& finding, bool traced) {
  const auto when = job.workspace().config.revert;
  if (!finding.commit || finding.direction != report::Direction::regression) return false;
  if (when == When::never || job.out_of_budget()) return false;
  if (!job.workspace().repository.is_ancestor(*finding.commit, bad.commit)) return false;
  return when == When::always || (traced && *finding.commit != bad.commit);
}

}  // namespace

report::ExplainResult run_explain(Workspace& workspace, const std::string& before_name,
                                  const std::string& after_name) {
  const auto before = workspace.resolve(before_name), after = workspace.resolve(after_name);
  if (to_lab(before) == to_lab(after)) {
    throw Error(fmt::format("{} and {} are the same revision", before_name, after_name),
                "name the fast one, then the slow one");
  }
  Job job(workspace, "explain", {before.commit, before.toolchain, after.commit, after.toolchain});
  workspace.events(report::Note{fmt::format("Explaining {} against {}, on {}", report::revision_label(after),
                                            report::revision_label(before), workspace.lab.machine().name())});
  const auto [comparisons, finished] = compare_revisions(job, "", {before, after});
  report::ExplainResult result{comparisons.front()};

  if (sees_a_gpu(workspace)) {
    Explainer explainer(job, result.caveats);
    const auto remarks = result.caveats.size();
    auto account = explainer.explain(before, after, result.cases, cases_of_a_comparison);
    if (account.traces.empty() && result.caveats.size() == remarks) account = explainer.survey(before, after);
    if (account.traces.empty() && result.caveats.size() == remarks)
      result.caveats.emplace_back("The traced runs gave the GPU no work.");
    result.explanations = std::move(account.explanations);
    result.traces = std::move(account.traces);
  } else {
    result.caveats.emplace_back("No GPU is visible, so nothing was traced.");
  }
  job.conclude(result, finished);
  return result;
}

void explain_findings(Job& job, const report::Revision& bad, std::vector<report::Finding>& findings,
                      std::vector<std::string>& caveats) {
  const bool tracing = job.workspace().config.explain != When::never && sees_a_gpu(job.workspace());
  Explainer explainer(job, caveats);
  for (auto& finding : findings) {
    if (tracing)
      finding.explanations =
          explainer.explain(finding.before, finding.after, finding.cases, cases_of_a_finding).explanations;
    if (!wants_revert(job, bad, finding, !finding.explanations.empty())) continue;
    try {
      finding.revert = try_revert(job, bad, finding);
    } catch (const Error& error) {
      caveats.push_back(fmt::format("The revert of {:.7} was not tried: {}.", *finding.commit, error.what()));
    }
  }
}

}  // namespace culprit::jobs

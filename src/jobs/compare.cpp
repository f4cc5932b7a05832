#include "jobs/compare.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "bisect/comparison.hpp"
#include "jobs/caveats.hpp"
#include "jobs/experiment.hpp"
#include "jobs/range.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

report::Verdict verdict_of(const bisect::Compared& compared, const Judged& judged, bool finished) {
  const auto any = [&](bisect::Verdict verdict) {
    return std::ranges::count(compared.cases, verdict, &bisect::Change::verdict) > 0;
  };
  if (any(bisect::Verdict::slower)) return report::Verdict::slower;
  // A gate must not pass for lack of time, or with nothing to compare, or because a workload has broken.
  const bool cut_short = !finished && any(bisect::Verdict::unsure);
  const bool broke = std::ranges::any_of(compared.caveats, [](const bisect::Caveat& caveat) {
    return caveat.kind == bisect::Caveat::Kind::workloads_broken &&
           caveat.nodes != std::vector<bisect::NodeId>{0};
  });
  if (!compared.suspicious.empty() || cut_short || compared.cases.empty() || broke ||
      judged.may_hide_a_change)
    return report::Verdict::unsure;
  return any(bisect::Verdict::faster) ? report::Verdict::faster : report::Verdict::same;
}

report::CompareResult result_of(const Experiment& experiment, const bisect::Compared& compared,
                                bisect::NodeId node, bool finished) {
  experiment.learn(compared.build_spreads);
  const auto judged = judge(experiment, compared.cases, compared.caveats, 0, node);
  return {.verdict = verdict_of(compared, judged, finished),
          .cases = judged.cases,
          .caveats = judged.caveats,
          .before = experiment.revision(0),
          .after = experiment.revision(node)};
}

}  // namespace

Comparisons compare_revisions(Job& job, const std::string& stage,
                              const std::vector<report::Revision>& revisions) {
  check_build_paths(job.workspace(), revisions);
  Experiment experiment(job, stage, revisions);
  bisect::Comparison comparison(revisions.size(), experiment.policy(),
                                job.workspace().config.workloads.size());
  const bool done = experiment.drive(comparison);

  Comparisons all;
  for (bisect::NodeId node = 1; node < revisions.size(); ++node) {
    auto compared = comparison.result(node);
    experiment.check(compared.broken_end);
    const bool finished = note_budget(compared.caveats, done);
    all.finished = all.finished && finished;
    all.results.push_back(result_of(experiment, compared, node, finished));
  }
  return all;
}

report::CompareResult run_compare(Workspace& workspace, const CompareRequest& request) {
  auto before = workspace.resolve(request.before);
  const auto after = workspace.resolve(request.after);
  if (request.from_merge_base) {
    const auto base = workspace.repository.merge_base(before.commit, after.commit);
    if (!base) {
      throw Error(fmt::format("{} and {} share no history", request.before, request.after),
                  "leave out --merge-base");
    }
    if (*base != before.commit) before = {*base, *base, before.toolchain};
  }

  Job job(workspace, "compare", {before.commit, before.toolchain, after.commit, after.toolchain});
  workspace.events(report::Note{fmt::format("Comparing {} with {}, on {}", report::revision_label(after),
                                            report::revision_label(before), workspace.lab.machine().name())});
  auto [results, finished] = compare_revisions(job, "", {before, after});
  job.conclude(results.front(), finished);
  return std::move(results.front());
}

report::RevisionTable run_compare_many(Workspace& workspace, const std::vector<std::string>& names) {
  std::vector<report::Revision> revisions;
  std::vector<std::string> question;
  for (const auto& name : names) {
    const auto& revision = revisions.emplace_back(workspace.resolve(name));
    question.insert(question.end(), {revision.commit, revision.toolchain});
  }
  Job job(workspace, "table", question);
  workspace.events(
      report::Note{fmt::format("Comparing {} revisions with {}, on {}", names.size() - 1,
                               report::revision_label(revisions.front()), workspace.lab.machine().name())});
  const auto [results, finished] = compare_revisions(job, "", revisions);
  auto table = report::tabulate(results);
  job.conclude(table, finished);
  return table;
}

std::optional<report::CompareResult> try_comparison(Job& job, const std::string& stage,
                                                    const report::Revision& before,
                                                    const report::Revision& after,
                                                    const std::vector<report::CaseChange>& cases) {
  Focus focus;
  for (const auto& change : cases) focus.insert(CaseName::of(change));
  auto experiment = job.with_focus(focus, [&] { return Experiment(job, stage, {before, after}); });
  bisect::Comparison comparison(2, experiment.policy(), job.workspace().config.workloads.size());
  const bool done = experiment.drive(comparison);
  const auto compared = comparison.result();
  if (compared.broken_end) return {};
  return result_of(experiment, compared, 1, done);
}

}  // namespace culprit::jobs

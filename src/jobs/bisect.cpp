#include "jobs/bisect.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/daemon/queue.hpp"
#include "jobs/explain.hpp"
#include "jobs/follow_up.hpp"
#include "jobs/job.hpp"
#include "jobs/range.hpp"
#include "jobs/search_range.hpp"
#include "jobs/toolchains.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

Scope scope_of(Workspace& workspace, const BisectRequest& request) {
  Scope scope{.first_parent = request.first_parent, .paths = request.paths};
  for (const auto& text : request.skip) {
    for (const auto& revision : workspace.resolve_range(text, git::Follow::all_parents)) {
      scope.skipped.push_back(revision.commit);
    }
  }
  return scope;
}

std::vector<std::string> question_of(const report::Revision& good, const report::Revision& bad,
                                     const Scope& scope) {
  return {good.commit,
          good.toolchain,
          bad.commit,
          bad.toolchain,
          scope.first_parent ? "first-parent" : "",
          join(scope.skipped, " "),
          join(scope.paths, "\n")};
}

report::BisectResult conclude(Job& job, report::BisectResult result, const report::Revision& bad,
                              bool finished) {
  result.bad = bad;
  explain_findings(job, bad, result.findings, result.caveats);
  if (!finished) result.resume = job.workspace().invocation.command();
  job.conclude(result, finished);
  return result;
}

report::BisectResult search(Job& job, const report::Revision& good, const report::Revision& bad,
                            const Scope& scope, const Range& range) {
  auto& workspace = job.workspace();
  workspace.events(report::Note{fmt::format("Bisecting {}..{}, {}, on {}", report::revision_label(good),
                                            report::revision_label(bad), count_of(range.commits, "commit"),
                                            workspace.lab.machine().name())});
  auto searched = search_range(job, "", range);
  search_relandings(job, "", good, bad, scope, searched);
  search_good_branch(job, good, bad, scope, searched);
  note_remedies(workspace, bad.toolchain, searched.result);
  enter_submodules(job, bad.toolchain, searched);
  searched.result.good = good;
  return conclude(job, std::move(searched.result), bad, searched.finished);
}

report::BisectResult search_with_toolchains(Workspace& workspace, const report::Revision& good,
                                            const report::Revision& bad, const Scope& scope) {
  std::optional<Range> commits;
  if (good.commit != bad.commit) {
    check_ends(workspace, good, bad);
    commits = range_between(workspace, good, bad, scope);
  }
  Job job(workspace, "bisect", question_of(good, bad, scope));
  workspace.events(report::Note{fmt::format("Bisecting {}..{}, on {}", report::revision_label(good),
                                            report::revision_label(bad), workspace.lab.machine().name())});
  auto searched = search_toolchains(job, good, bad, commits);
  searched.result.good = good;
  return conclude(job, std::move(searched.result), bad, searched.finished);
}

report::BisectResult look_back_and_search(Workspace& workspace, const LookBack& limits,
                                          const report::Revision& bad, const Scope& scope) {
  const auto candidates = earlier_revisions(workspace.repository, bad, limits);
  auto question = question_of(candidates.back(), bad, scope);
  question.emplace_back(limits.tags ? "tags" : "since");
  Job job(workspace, "bisect", question);
  workspace.events(
      report::Note{fmt::format("Looking for a revision faster than {}, as far back as {}",
                               report::revision_label(bad), report::revision_label(candidates.back()))});
  auto looked = look_back(job, candidates, bad);
  if (!looked.faster) return conclude(job, std::move(looked.otherwise), bad, looked.finished);
  return search(job, *looked.faster, bad, scope, range_between(workspace, *looked.faster, bad, scope));
}

}  // namespace

report::BisectResult run_bisect(Workspace& workspace, const BisectRequest& request) {
  const auto scope = scope_of(workspace, request);
  if (request.good.empty()) {
    return look_back_and_search(workspace, request.look_back, workspace.resolve_or_branch(request.bad),
                                scope);
  }
  const auto good = workspace.resolve(request.good), bad = workspace.resolve(request.bad);
  if (good.toolchain != bad.toolchain) return search_with_toolchains(workspace, good, bad, scope);
  check_ends(workspace, good, bad);
  const auto range = range_between(workspace, good, bad, scope);
  Job job(workspace, "bisect", question_of(good, bad, scope));
  return search(job, good, bad, scope, range);
}

BisectRequest with_ends_fixed(Workspace& workspace, BisectRequest request) {
  const auto fixed = [&](const std::string& end) {
    const auto revision = workspace.resolve_or_branch(end);
    if (workspace.is_private(revision.commit))
      throw Error("a job on uncommitted files cannot be queued", "commit them, or leave out --queue");
    return revision.commit + (revision.toolchain.empty() ? "" : "@" + revision.toolchain);
  };
  if (!request.good.empty()) request.good = fixed(request.good);
  request.bad = fixed(request.bad);
  return request;
}

report::QueuedJob queue_bisect(Workspace& workspace, const BisectRequest& request,
                               const Invocation& invocation) {
  const auto scope = scope_of(workspace, request);
  if (request.good.empty()) return add_to_queue(workspace, "bisect", invocation.arguments, invocation);
  const auto good = workspace.resolve(request.good), bad = workspace.resolve(request.bad);
  if (good.toolchain == bad.toolchain) check_ends(workspace, good, bad);
  return add_to_queue(workspace, "bisect", question_of(good, bad, scope), invocation);
}

}  // namespace culprit::jobs

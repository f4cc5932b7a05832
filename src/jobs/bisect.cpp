#include "jobs/bisect.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/job.hpp"
#include "jobs/range.hpp"
#include "jobs/search_range.hpp"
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

}  // namespace

report::BisectResult run_bisect(Workspace& workspace, const BisectRequest& request) {
  const auto good = workspace.resolve(request.good), bad = workspace.resolve(request.bad);
  check_ends(workspace, good, bad);
  const auto scope = scope_of(workspace, request);
  const auto range = range_between(workspace, good, bad, scope);
  const auto testbed = workspace.lab.machine().name();

  Job job(workspace, "bisect",
          {good.commit, good.toolchain, bad.commit, bad.toolchain, scope.first_parent ? "first-parent" : "",
           join(scope.skipped, " "), join(scope.paths, "\n")});
  workspace.events(
      report::Note{fmt::format("Bisecting {}..{}, {}, on {}", report::revision_label(good),
                               report::revision_label(bad), count_of(range.commits, "commit"), testbed)});
  auto searched = search_range(job, "", range);

  auto& result = searched.result;
  result.good = good;
  result.bad = bad;
  if (!searched.finished) result.resume = workspace.invocation.command();
  job.conclude(result, searched.finished);
  return std::move(result);
}

}  // namespace culprit::jobs

#include "engine/run.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "bisect/records.hpp"
#include "engine/case_table.hpp"
#include "engine/job.hpp"
#include "wording/words.hpp"

namespace culprit::engine {
namespace {

using Revisions = std::vector<Revision>;

Revisions all_tags(const git::Repository& repository) {
  Revisions tags;
  for (const auto& tag : repository.tags()) tags.push_back({.commit = tag.commit, .name = tag.name});
  std::ranges::stable_sort(tags, {}, [&](const auto& tag) { return repository.commit(tag.commit).time; });
  return tags;
}

Revisions select(Workspace& workspace, const RunRequest& request) {
  std::set<std::string> tagged;
  const auto tags = request.tags ? all_tags(workspace.repository) : Revisions{};
  for (const auto& tag : tags) tagged.insert(tag.commit);

  std::vector<Revisions> ranges;
  for (const auto& text : request.revisions) {
    ranges.push_back(
        workspace.resolve_range(text, request.tags ? git::Follow::all_parents : git::Follow::first_parent));
  }
  if (ranges.empty() && !workspace.config.has_source) {
    auto& releases = ranges.emplace_back();
    for (const auto& toolchain : workspace.config.toolchains)
      releases.push_back(workspace.resolve(toolchain.name));
  }
  if (ranges.empty()) ranges = {request.tags ? tags : Revisions{workspace.resolve_or_branch("")}};

  Revisions selected;
  std::set<Revision> seen;
  for (auto& range : ranges) {
    std::erase_if(range,
                  [&](const auto& revision) { return request.tags && !tagged.contains(revision.commit); });
    for (std::size_t i = 0; i < range.size(); ++i) {
      const bool in_stride = (range.size() - 1 - i) % request.every == 0;
      if (in_stride && seen.insert(range[i]).second) selected.push_back(range[i]);
    }
  }
  if (selected.empty()) {
    throw Error(request.tags ? "there is no tagged commit to measure" : "the range holds no commit",
                "write a range as OLD..NEW");
  }
  return selected;
}

// What the job has found of each revision, over all its resumes.
class Tally {
 public:
  Tally(Workspace& workspace, Job& job) : workspace_(workspace), job_(job), cases_(workspace.config) {
    for (const auto& step : job.journal().earlier_steps(""))
      std::visit([this](const auto& one) { add(one); }, step);
  }

  void add(const Build& build) { entries_[build.request.revision].built = build.ok(); }

  void add(const Round& round) {
    for (const auto& run : round.runs) {
      const auto workload = workload_named(workspace_.config, run.workload);
      auto& entry = entries_[run.revision()];
      entry.ran = true;
      if (!run.readings.empty()) entry.working.insert(workload);
      for (const auto& reading : run.readings) {
        const auto id = cases_.number(workload, reading, [](const auto&) {});
        if (id) entry.summaries[*id].push_back(bisect::summarise(reading.samples).value());
      }
    }
  }

  [[nodiscard]] bool is_settled(const Revision& revision) const {
    const auto found = entries_.find(revision);
    return found != entries_.end() && (found->second.ran || !found->second.built);
  }

  // Adds a settled revision to the result, and returns what went wrong with it, if anything.
  std::optional<Error> report_on(const Revision& revision, RunResult& result) {
    const auto& workloads = workspace_.config.workloads;
    auto& entry = entries_.at(revision);
    auto& measured = result.revisions.emplace_back(
        MeasuredRevision{revision.commit, revision.toolchain,
                         workspace_.repository.commit(revision.commit).subject, entry.built});
    if (!entry.built) return job_.runner().build_error(revision);
    for (auto& [id, values] : entry.summaries) {
      const auto& key = cases_[id];
      measured.cases.push_back(
          {workloads[key.workload].name, key.name, key.metric, key.unit, median(values), std::ssize(values)});
    }
    for (std::size_t workload = 0; workload < workloads.size(); ++workload) {
      if (!entry.working.contains(workload)) return job_.runner().run_error(revision, workload);
    }
    return {};
  }

  [[nodiscard]] const CaseTable& cases() const { return cases_; }

 private:
  struct Entry {
    bool built = true;
    bool ran = false;
    std::set<std::size_t> working;  // the workloads that gave a result
    std::map<bisect::CaseId, std::vector<double>> summaries;
  };

  Workspace& workspace_;
  Job& job_;
  CaseTable cases_;
  std::map<Revision, Entry> entries_;
};

void measure(Workspace& workspace, Job& job, Tally& tally, std::span<const Revision> batch,
             std::size_t runs) {
  std::vector<BuildRequest> builds;
  for (const auto& revision : batch) builds.push_back({revision});
  job.runner().build("", builds, [&](const Build& build) { tally.add(build); });
  for (const auto& revision : batch) {
    if (tally.is_settled(revision)) continue;
    const auto build = job.runner().rebuilt("", {revision});
    std::vector<lab::RunRequest> requests;
    for (std::size_t i = 0; i < runs * workspace.config.workloads.size(); ++i) {
      requests.push_back({build, i % workspace.config.workloads.size()});
    }
    workspace.events(Activity{"running " + revision_label(revision)});
    tally.add(job.runner().measure("", "run", requests));
    job.checkpoint();
  }
}

}  // namespace

RunResult run_revisions(Workspace& workspace, const RunRequest& request) {
  const auto revisions = select(workspace, request);
  std::vector<std::string> question{std::to_string(request.runs)};
  for (const auto& revision : revisions) question.push_back(revision.commit + revision.toolchain);
  Job job(workspace, "run", question);
  Tally tally(workspace, job);

  auto waiting = revisions;
  std::erase_if(waiting, [&](const auto& revision) { return tally.is_settled(revision); });
  std::span<const Revision> left(waiting);
  while (!left.empty() && !workspace.out_of_budget()) {
    const auto batch = left.first(std::min(left.size(), workspace.config.jobs));
    measure(workspace, job, tally, batch, request.runs);
    left = left.subspan(batch.size());
  }

  RunResult result;
  std::optional<Error> last_error;
  for (const auto& revision : revisions) {
    if (!tally.is_settled(revision)) continue;
    if (const auto error = tally.report_on(revision, result)) {
      result.caveats.emplace_back(Caveat::told, std::string(split_lines(error->what()).front()) + ".");
      last_error = error;
    }
  }
  if (const auto unmatched = tally.cases().unmatched_selection()) job.fail(*unmatched);
  if (last_error && left.empty() && tally.cases().size() == 0) job.fail(*last_error);
  if (!left.empty()) {
    result.caveats.emplace_back(Caveat::revisions_left, count_of(std::ssize(left), "revision"));
  }
  job.conclude(result, left.empty());
  return result;
}

}  // namespace culprit::engine

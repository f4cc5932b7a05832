#include "watch/nightly/stages.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace culprit::watch {
namespace {

// About as many as a comparison makes of each side, so that levels are known equally well after either.
constexpr long survey_rounds = 6;

bool has_readings(const Run& run) { return !run.readings.empty(); }
bool timed_out(const Run* run) { return run->status == RunStatus::timed_out; }

}  // namespace

engine::Ends survey_commit(engine::Workspace& workspace, engine::Job& job, const std::string& stage,
                           const std::string& commit) {
  const Revision revision{.commit = commit};
  const BuildRequest request{revision, lab::clean_copy(workspace.config)};
  job.runner().build_for(engine::workloads_of(workspace.config, {}));
  long rounds = 0;
  bool works = false;
  const auto take = [&](const Round& round) {
    ++rounds;
    works = works || std::ranges::any_of(round.runs, has_readings);
  };
  for (const auto& step : job.journal().earlier_steps(stage)) {
    if (const auto* round = std::get_if<Round>(&step)) take(*round);
  }
  if (rounds == 0) {
    if (workspace.out_of_budget()) return {.finished = false};
    bool built = false;
    job.runner().build(stage, {request}, [&](const Build& build) { built = build.ok(); });
    if (!built) return {.broken = {{revision, job.runner().build_error(revision)}}};
  }
  while (rounds < survey_rounds) {
    if (workspace.out_of_budget()) return {.finished = false};
    job.checkpoint();
    const auto build = job.runner().rebuilt(stage, request);
    std::vector<lab::RunRequest> runs;
    for (std::size_t i = 0; i < workspace.config.workloads.size(); ++i) runs.push_back({build, i});
    workspace.events(Activity{"running " + short_hash(commit)});
    take(job.runner().measure(stage, "run", runs));
  }
  if (works) return {};
  return {.broken = {{revision, job.runner().run_error(revision, 0)}}};
}

std::vector<const Run*> runs_of(const std::vector<Step>& steps, const std::string& commit) {
  std::vector<const Run*> runs;
  for (const auto& step : steps) {
    const auto* round = std::get_if<Round>(&step);
    if (round == nullptr) continue;
    for (const auto& run : round->runs) {
      if (run.commit == commit) runs.push_back(&run);
    }
  }
  return runs;
}

bool always_times_out(const std::vector<Step>& steps, const std::string& commit) {
  const auto runs = runs_of(steps, commit);
  return !runs.empty() && std::ranges::all_of(runs, timed_out);
}

std::vector<std::string> failing_workloads(const std::vector<Step>& steps, const std::string& commit) {
  std::map<std::string, bool> works;
  // A run that times out counts as slow, which has an alert of its own.
  for (const auto* run : runs_of(steps, commit)) works[run->workload] |= has_readings(*run) || timed_out(run);
  std::vector<std::string> failing;
  for (const auto& [workload, ok] : works) {
    if (!ok) failing.push_back(workload);
  }
  return failing;
}

}  // namespace culprit::watch

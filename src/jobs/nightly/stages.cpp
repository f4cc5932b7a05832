#include "jobs/nightly/stages.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "bisect/comparison.hpp"
#include "jobs/caveats.hpp"
#include "jobs/experiment.hpp"
#include "jobs/range.hpp"

namespace culprit::jobs {
namespace {

// About as many as a comparison makes of each side, so that levels are known equally well after either.
constexpr long survey_rounds = 6;

bool has_readings(const db::Run& run) { return !run.readings.empty(); }
bool timed_out(const db::Run* run) { return run->status == db::RunStatus::timed_out; }

}  // namespace

Measured compare_commits(Job& job, const std::string& stage, const std::string& before,
                         const std::string& after, const Focus& focus) {
  check_build_paths(job.workspace(), {{.commit = before}, {.commit = after}});
  auto experiment = job.with_focus(focus, [&] {
    return Experiment(job, stage, {{.commit = before}, {.commit = after}});
  });
  bisect::Comparison comparison(2, experiment.policy(), job.workspace().config.workloads.size());
  const bool done = experiment.drive(comparison);
  auto compared = comparison.result();

  const bool finished = note_budget(compared.caveats, done);
  experiment.learn(compared.build_spreads);
  auto judged = judge(experiment, compared.cases, compared.caveats, 0, 1);
  Measured measured{
      .cases = std::move(judged.cases), .caveats = std::move(judged.caveats), .finished = finished};
  for (const auto& change : compared.cases) {
    if (std::ranges::count(compared.suspicious, change.id) > 0)
      measured.suspicious.push_back(experiment.cases().describe(change));
  }
  if (const auto& end = compared.broken_end) {
    const auto& revision = experiment.revision(end->node);
    const bool builds = end->kind != bisect::BrokenEnd::Kind::does_not_build;
    measured.broken = {revision.commit,
                       builds ? job.run_error(revision, end->workload) : job.build_error(revision)};
  }
  if (const auto unmatched = experiment.cases().unmatched_selection(); unmatched && finished && focus.empty())
    job.fail(*unmatched);
  return measured;
}

Measured survey_commit(Job& job, const std::string& stage, const std::string& commit) {
  const report::Revision revision{.commit = commit};
  const lab::BuildRequest request{to_lab(revision), lab::clean_copy(job.workspace().config)};
  long rounds = 0;
  bool works = false;
  const auto take = [&](const db::Round& round) {
    ++rounds;
    works = works || std::ranges::any_of(round.runs, has_readings);
  };
  for (const auto& step : job.earlier_steps(stage)) {
    if (const auto* round = std::get_if<db::Round>(&step)) take(*round);
  }
  if (rounds == 0) {
    if (job.out_of_budget()) return {.finished = false};
    bool built = false;
    job.build(stage, {request}, [&](const db::Build& build) { built = build.ok; });
    if (!built) return {.broken = {{commit, job.build_error(revision)}}};
  }
  while (rounds < survey_rounds) {
    if (job.out_of_budget()) return {.finished = false};
    job.checkpoint();
    const auto build = job.rebuilt(stage, request);
    std::vector<lab::RunRequest> runs;
    for (std::size_t i = 0; i < job.workspace().config.workloads.size(); ++i) runs.push_back({build, i});
    job.workspace().events(report::Activity{"running " + short_hash(commit)});
    take(job.measure(stage, "run", runs));
  }
  if (works) return {};
  return {.broken = {{commit, job.run_error(revision, 0)}}};
}

std::vector<db::Step> steps_of(const Job& job, const std::set<std::string>& stages) {
  auto steps = db::read_journal(job.workspace().database, job.id());
  std::erase_if(steps, [&](const db::Step& step) {
    return std::visit([&](const auto& one) { return !stages.contains(one.stage); }, step);
  });
  return steps;
}

std::vector<const db::Run*> runs_of(const std::vector<db::Step>& steps, const std::string& commit) {
  std::vector<const db::Run*> runs;
  for (const auto& step : steps) {
    const auto* round = std::get_if<db::Round>(&step);
    if (round == nullptr) continue;
    for (const auto& run : round->runs) {
      if (run.commit == commit) runs.push_back(&run);
    }
  }
  return runs;
}

bool always_times_out(const std::vector<db::Step>& steps, const std::string& commit) {
  const auto runs = runs_of(steps, commit);
  return !runs.empty() && std::ranges::all_of(runs, timed_out);
}

std::vector<std::string> failing_workloads(const std::vector<db::Step>& steps, const std::string& commit) {
  std::map<std::string, bool> works;
  // A run that times out counts as slow, which has an alert of its own.
  for (const auto* run : runs_of(steps, commit)) works[run->workload] |= has_readings(*run) || timed_out(run);
  std::vector<std::string> failing;
  for (const auto& [workload, ok] : works) {
    if (!ok) failing.push_back(workload);
  }
  return failing;
}

}  // namespace culprit::jobs

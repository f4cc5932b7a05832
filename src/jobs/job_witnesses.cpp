// How a job tells a failure of the machine from a commit's: it repeats something that has worked.
#include <random>

#include "base/files.hpp"
#include "jobs/failures.hpp"
#include "jobs/job.hpp"
#include "jobs/stored_run.hpp"

namespace culprit::jobs {
namespace {

const std::string witness_stage = "witness";

// A workload that crashes every other time passes for a broken machine once in 4,096 checks. A timeout is
// slow to repeat, so it counts for several crashes.
constexpr int most_failures = 12;
constexpr int failures_in_a_timeout = 4;

}  // namespace

void Job::vouch_for_builds() {
  if (witnesses_.doubted_builds() == 0 || !witnesses_.for_builds()) return;
  const auto revision = *witnesses_.for_builds();
  workspace_.events(
      report::Activity{"building " + label_of(revision) + " again, to check the machine", true});
  constexpr std::size_t copies = 1'000'000'000;  // so that no cache holds this one
  const auto build = workspace_.lab.build({revision, copies + std::random_device()() % copies});
  if (!build.ok()) throw no_longer_builds(build);
  store(witness_stage, build);
  remove_folder(build.entry.folder);
}

Error Job::no_longer_builds(const lab::Build& build) {
  db::forget_doubted_builds(workspace_.database, id());
  return describe_relapse(build);
}

void Job::vouch_for_runs(const lab::RunRequest& failed) {
  const auto& workload = workspace_.config.workloads.at(failed.workload);
  const auto builds = witnesses_.for_workload(workload.name);
  if (builds.empty()) return;
  db::Round round{witness_stage};
  for (int failures = 0;;) {
    const lab::RunRequest request{rebuilt(witness_stage, builds[round.runs.size() % builds.size()]),
                                  failed.workload, failed.cases};
    const auto [machine, runs, conditions] = workspace_.lab.measure({request});
    const auto& run = runs.front();
    round.testbed = {machine.gpu, machine.cpu};
    auto& stored = round.runs.emplace_back(stored_run(workspace_, request, run, machine, witness_stage));
    stored.is_private = true;
    if (!witnesses_.has_failed(stored)) break;
    failures += run.status == lab::RunStatus::timed_out ? failures_in_a_timeout : 1;
    if (failures >= most_failures) throw describe_relapse(request.build.request.revision, workload, run);
  }
  db::add_round(workspace_.database, id(), round);
  count(round);
}

}  // namespace culprit::jobs

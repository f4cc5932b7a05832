#include "jobs/witnesses.hpp"

namespace culprit::jobs {
namespace {

// One alone could be a build that works only now and then.
constexpr std::size_t witnesses_of_a_workload = 2;

}  // namespace

void Witnesses::see(const db::Build& build) {
  if (!build.ok) {
    ++doubted_builds_;
    return;
  }
  built_ = {build.commit, build.toolchain};
  if (!build.cached) doubted_builds_ = 0;
}

void Witnesses::see(const db::Round& round) {
  for (const auto& run : round.runs) {
    if (has_failed(run)) continue;
    if (!run.timed_whole && reporting_.insert(run.workload).second) ran_.erase(run.workload);
    const lab::BuildRequest build{{run.commit, run.environment.toolchain}, std::size_t(run.copy)};
    auto& builds = ran_[run.workload];
    std::erase(builds, build);
    builds.push_front(build);
    if (builds.size() > witnesses_of_a_workload) builds.pop_back();
  }
}

bool Witnesses::has_failed(const db::Run& run) const {
  return run.readings.empty() || (run.timed_whole && reporting_.contains(run.workload));
}

std::vector<std::size_t> Witnesses::doubted_runs(const db::Round& round) const {
  std::set<std::string> seen;
  std::vector<std::size_t> doubted;
  for (auto place = round.runs.size(); place-- > 0;) {
    const auto& run = round.runs[place];
    if (seen.insert(run.workload).second && has_failed(run)) doubted.push_back(place);
  }
  return doubted;
}

}  // namespace culprit::jobs

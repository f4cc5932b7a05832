#include "engine/known_good.hpp"

namespace culprit::engine {
namespace {

// One alone could be a build that works only now and then.
constexpr std::size_t builds_for_a_workload = 2;

}  // namespace

void KnownGood::see(const Build& build) {
  if (!build.ok()) {
    ++doubted_builds_;
    return;
  }
  built_ = {build.request.revision.commit, build.request.revision.toolchain};
  if (!build.cached) doubted_builds_ = 0;
}

void KnownGood::see(const Round& round) {
  for (const auto& run : round.runs) {
    if (has_failed(run)) continue;
    if (!run.timed_whole && reporting_.insert(run.workload).second) ran_.erase(run.workload);
    const BuildRequest build{run.revision(), run.copy};
    auto& builds = ran_[run.workload];
    std::erase(builds, build);
    builds.push_front(build);
    if (builds.size() > builds_for_a_workload) builds.pop_back();
  }
}

bool KnownGood::has_failed(const Run& run) const {
  return run.readings.empty() || (run.timed_whole && reporting_.contains(run.workload));
}

std::vector<std::size_t> KnownGood::doubted_runs(const Round& round) const {
  std::set<std::string> seen;
  std::vector<std::size_t> doubted;
  for (auto place = round.runs.size(); place-- > 0;) {
    const auto& run = round.runs[place];
    if (seen.insert(run.workload).second && has_failed(run)) doubted.push_back(place);
  }
  return doubted;
}

}  // namespace culprit::engine

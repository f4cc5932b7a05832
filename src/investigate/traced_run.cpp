#include "investigate/traced_run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "bisect/records.hpp"
#include "gpu/tracing.hpp"
#include "wording/words.hpp"

namespace culprit::investigate {
namespace {

constexpr const char* stage = "explain";

}  // namespace

TracedRun::TracedRun(engine::Workspace& workspace, engine::Job& job, const std::filesystem::path& tracer,
                     const Revision& revision, std::size_t workload, const std::vector<std::string>& cases)
    : build_(job.runner().rebuilt(stage, {revision, lab::clean_copy(workspace.config)})),
      folder_(workspace.state / "scratch") {
  const auto label = revision_label(revision);
  run_ = job.runner().run_aside(stage, {build_, workload, cases, gpu::tracing_environment(tracer, folder())});
  if (run_.status != RunStatus::ok) {
    throw Error(
        fmt::format("the traced run of {} failed: {} (see {})", label, run_.failure, run_.log.string()));
  }
  trace_ = gpu::collect_trace(folder());
}

std::optional<double> TracedRun::value_of(const CaseChange& change) const {
  for (const auto& reading : run_.readings) {
    if (reading.case_name == change.name && reading.metric == change.metric && reading.unit == change.unit) {
      return bisect::summarise(reading.samples);
    }
  }
  return {};
}

bool is_of_time(const CaseChange& change) {
  return change.ratio > 0 && (change.higher_is_better ? change.unit.ends_with("/s") : change.unit == "s");
}

explain::Slowdown slowdown_of(const CaseChange& change) {
  const double ratio = std::max(*change.ratio, 1 / *change.ratio);
  return {ratio, change.higher_is_better ? std::nullopt : std::min(change.before, change.after)};
}

explain::Slowdown slowdown_of(const CaseChange& change, const TracedRun& fast, const TracedRun& slow) {
  const auto slowdown = slowdown_of(change);
  if (!slowdown.seconds) return slowdown;
  return {slowdown.ratio, slowdown.seconds, fast.value_of(change), slow.value_of(change)};
}

}  // namespace culprit::investigate

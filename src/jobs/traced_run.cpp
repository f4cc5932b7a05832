#include "jobs/traced_run.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bisect/records.hpp"
#include "gpu/tracing.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

constexpr const char* stage = "explain";

}  // namespace

TracedRun::Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

TracedRun::TracedRun(Job& job, const std::filesystem::path& tracer, const report::Revision& revision,
                     std::size_t workload, const std::vector<std::string>& cases)
    : build_(job.rebuilt(stage, {to_lab(revision), lab::clean_copy(job.workspace().config)})),
      folder_{job.workspace().state / "traces" /
              fmt::format("{}-{:.8}", job.id(), hash_of({revision.commit, revision.toolchain}))} {
  const auto label = report::revision_label(revision);
  job.workspace().events(report::Activity{"tracing " + label, true});
  remove_folder(folder());
  make_folders(folder());
  run_ = job.run_aside(stage, {build_, workload, cases, gpu::tracing_environment(tracer, folder())});
  if (run_.status != lab::RunStatus::ok) {
    throw Error(
        fmt::format("the traced run of {} failed: {} (see {})", label, run_.failure, run_.log.string()));
  }
  trace_ = gpu::collect_trace(folder());
}

std::optional<double> TracedRun::value_of(const report::CaseChange& change) const {
  for (const auto& reading : run_.readings) {
    if (reading.case_name == change.name && reading.metric == change.metric && reading.unit == change.unit) {
      return bisect::summarise(reading.values);
    }
  }
  return {};
}

}  // namespace culprit::jobs

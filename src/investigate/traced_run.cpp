#include "investigate/traced_run.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "bisect/records.hpp"
#include "gpu/tracing.hpp"
#include "wording/words.hpp"

namespace culprit::investigate {
namespace {

constexpr const char* stage = "explain";

}  // namespace

TracedRun::Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

TracedRun::TracedRun(engine::Workspace& workspace, engine::Job& job, const std::filesystem::path& tracer,
                     const Revision& revision, std::size_t workload, const std::vector<std::string>& cases)
    : build_(job.runner().rebuilt(stage, {revision, lab::clean_copy(workspace.config)})),
      folder_{workspace.state / "traces" /
              fmt::format("{}-{:.8}", job.id(), hash_of({revision.commit, revision.toolchain}))} {
  const auto label = revision_label(revision);
  workspace.events(Activity{"tracing " + label, true});
  remove_folder(folder());
  make_folders(folder());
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

}  // namespace culprit::investigate

#include "jobs/stored_run.hpp"

#include <algorithm>

#include "config/case_policy.hpp"

namespace culprit::jobs {
namespace {

db::RunStatus stored_status(lab::RunStatus status) {
  if (status == lab::RunStatus::ok) return db::RunStatus::ok;
  return status == lab::RunStatus::crashed ? db::RunStatus::crashed : db::RunStatus::timed_out;
}

std::optional<db::Note::Kind> stored_kind(formats::Note::Kind kind) {
  if (kind == formats::Note::Kind::failed) return db::Note::Kind::failed;
  if (kind == formats::Note::Kind::unread) return db::Note::Kind::unread;
  if (kind == formats::Note::Kind::rounded) return db::Note::Kind::rounded;
  return {};
}

}  // namespace

db::Run stored_run(const Workspace& workspace, const lab::RunRequest& request, const lab::Run& run,
                   const lab::Machine& machine, const std::string& phase) {
  const auto& [revision, copy] = request.build.request;
  db::Run stored{.commit = revision.commit,
                 .is_private = workspace.is_private(revision.commit),
                 .environment = {revision.toolchain, request.build.compilers, machine.driver},
                 .copy = static_cast<int>(copy),
                 .workload = workspace.config.workloads.at(request.workload).name,
                 .workload_hash = workspace.lab.workload_hash(request.workload),
                 .phase = phase,
                 .status = stored_status(run.status),
                 .seconds = run.elapsed.count(),
                 .timed_whole = run.timed_whole};
  for (const auto& reading : run.readings) {
    const auto policy = config::policy_for(workspace.config, reading);
    const auto better = policy.better == formats::Better::higher ? db::Better::higher : db::Better::lower;
    stored.readings.push_back(
        {reading.case_name, reading.metric, reading.unit, better, policy.decides, reading.values});
  }
  for (const auto& note : run.notes) {
    if (const auto kind = stored_kind(note.kind)) stored.notes.push_back({*kind, note.case_name, note.text});
  }
  return stored;
}

std::size_t workload_named(const config::Config& config, const std::string& name) {
  return std::ranges::find(config.workloads, name, &config::Workload::name) - config.workloads.begin();
}

}  // namespace culprit::jobs

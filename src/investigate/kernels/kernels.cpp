#include "investigate/kernels/kernels.hpp"

#include "base/text.hpp"
#include "binary/kernel_table.hpp"
#include "investigate/kernels/built_revision.hpp"

namespace culprit::investigate {

KernelList list_kernels(engine::Workspace& workspace, const KernelsRequest& request) {
  const auto revision = workspace.resolve(request.before);
  engine::Job job(workspace, "kernels", {revision.commit, revision.toolchain, join(request.globs, "\n")});
  auto built = build_ends(workspace, job, {revision}, request.globs).front();
  KernelList result{
      .kernels = std::move(built.kernels), .revision = revision, .caveats = std::move(built.caveats)};
  job.conclude(result, true);
  return result;
}

KernelComparison compare_kernels(engine::Workspace& workspace, const KernelsRequest& request) {
  const auto before = workspace.resolve(request.before), after = workspace.resolve(request.after);
  engine::Job job(
      workspace, "kernels",
      {before.commit, before.toolchain, after.commit, after.toolchain, join(request.globs, "\n")});
  const auto ends = build_ends(workspace, job, {before, after}, request.globs);
  KernelComparison result{
      .kernels = binary::compare(ends[0].kernels, ends[1].kernels), .before = before, .after = after};
  for (const auto& end : ends) append_new(result.caveats, end.caveats);
  job.conclude(result, true);
  return result;
}

}  // namespace culprit::investigate

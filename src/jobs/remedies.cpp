#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/follow_up.hpp"

namespace culprit::jobs {
namespace {

// The builds that confirmed a culprit are the newest, so the cache has them unless it is very small.
std::optional<std::string> patches_on(Workspace& workspace, const lab::Revision& revision) {
  const auto copy = lab::clean_copy(workspace.config);
  if (!workspace.lab.builder().are_cached({revision}, copy).front()) return {};
  const auto names = read_file(workspace.lab.build({revision, copy}).patch_list());
  return names.empty() ? "no patch" : names;
}

}  // namespace

void note_remedies(Workspace& workspace, const std::string& toolchain, report::BisectResult& result) {
  const auto& remedies = workspace.lab.builder().remedies();
  if (remedies.fingerprint().empty()) return;
  for (const auto& finding : result.findings) {
    if (!finding.commit) continue;
    const auto& culprit = *finding.commit;
    const auto parent = workspace.repository.commit(culprit).parents.at(0);
    if (remedies.command_for(culprit) != remedies.command_for(parent)) {
      result.caveats.push_back(fmt::format(
          "build.older gives {} another build command than its parent, so the cause may lie in the commands.",
          short_hash(culprit)));
    }
    const auto after = patches_on(workspace, {culprit, toolchain});
    const auto before = patches_on(workspace, {parent, toolchain});
    if (before && after && before != after) {
      result.caveats.push_back(
          fmt::format("{} was built with {} and its parent with {}, so the cause may lie in a patch.",
                      short_hash(culprit), *after, *before));
    }
  }
}

}  // namespace culprit::jobs

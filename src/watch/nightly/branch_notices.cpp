#include "watch/nightly/branch_notices.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "wording/caveats.hpp"

namespace culprit::watch {
namespace {

// The rest quotes a log, which stays on the machine.
std::string first_line(const Error& error) { return std::string(split_lines(error.what()).front()); }

}  // namespace

Notice broken_head_notice(const std::string& branch, const std::string& base, const Error& error) {
  Notice notice{Occasion::broken, fmt::format("Broken: on {}, {}", branch, first_line(error))};
  notice.notes = {"Nothing can be measured until a head works, and this is not told again until then."};
  if (!base.empty())
    notice.notes.push_back(
        fmt::format("That head will be compared with {}, so no commit is missed.", short_hash(base)));
  return notice;
}

Notice broken_workload_notice(const std::string& branch, const std::string& head,
                              const std::string& workload) {
  return {
      .event = Occasion::broken,
      .title =
          fmt::format("Broken: on {}, the workload \"{}\" fails at {}", branch, workload, short_hash(head)),
      .notes = {
          "The other workloads go on. Once it runs again, it is compared with a head at which it worked."}};
}

Notice restart_notice(const std::string& branch, const std::string& head, const Error& error) {
  return {
      .event = Occasion::broken,
      .title =
          fmt::format("Broken: the last head of {} has stopped working, so the nights start again from {}",
                      branch, short_hash(head)),
      .notes = {first_line(error) + ".", "A change of the machine or of the config is the likely cause."}};
}

Notice force_push_notice(const std::string& branch, const std::string& base, const std::string& head,
                         const Rewrite& rewrite) {
  return {
      .event = Occasion::force_push,
      .title = fmt::format("Force-push: {} went from {} to {}, and no slowdown was found", branch,
                           short_hash(base), short_hash(head)),
      .notes = {fmt::format("It dropped {} and added {}. Open alerts stay open until their time is won back.",
                            count_of(std::ssize(rewrite.dropped()), "commit"), rewrite.added().size())}};
}

Notice lost_head_notice(const std::string& branch, const std::string& lost, const std::string& base,
                        const std::string& head) {
  return {.event = Occasion::force_push,
          .title = fmt::format("Force-push: {} went from {}, which git has pruned, to {}", branch,
                               short_hash(lost), short_hash(head)),
          .notes = {base.empty()
                        ? "No earlier head is left to compare with, so the nights start again."
                        : fmt::format("No slowdown was found since the earlier head {}.", short_hash(base))}};
}

Notice unsure_notice(const NightlyResult& night) {
  Notice notice{.event = Occasion::unsure,
                .title = fmt::format("Not sure: the runs on {} could have missed a slowdown", night.branch),
                .notes = sentences_of(night.caveats)};
  notice.notes.emplace_back("This is not told again while it lasts.");
  return notice;
}

Notice stalled_notice(const std::string& branch, long nights, const Error& error) {
  return {.event = Occasion::stalled,
          .title = fmt::format("Stalled: {} could not be measured on {} in a row", branch,
                               count_of(nights, "night")),
          .notes = {first_line(error)},
          .branch = branch};
}

}  // namespace culprit::watch

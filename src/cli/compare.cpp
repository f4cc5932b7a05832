#include "jobs/compare.hpp"

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/terminal.hpp"

namespace culprit::cli {
namespace {

struct Options {
  Settings settings;
  jobs::CompareRequest request;
};

int exit_code_of(report::Verdict verdict) {
  if (verdict == report::Verdict::slower) return exit_code::regression;
  return verdict == report::Verdict::unsure ? exit_code::unsure : exit_code::ok;
}

}  // namespace

void add_compare(const Command& program, const jobs::Invocation& invocation) {
  const auto options = std::make_shared<Options>();
  auto& [settings, request] = *options;
  const auto command = program.subcommand("compare", "Say whether one revision is slower than another");
  command.argument("A", request.before, "The revision to compare with");
  command.argument("B", request.after, "The one in question; WORKTREE for uncommitted files");
  command.flag("--merge-base", request.from_merge_base, "Compare with the commit at which B parted from A");
  settings.add_measuring_flags(command);
  command.examples({"culprit compare main WORKTREE", "culprit compare origin/main HEAD --merge-base"});
  command.on_run([options, &invocation] {
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return jobs::run_compare(workspace, options->request);
    });
    print_result(result, options->settings.json());
    return exit_code_of(result.verdict);
  });
}

}  // namespace culprit::cli

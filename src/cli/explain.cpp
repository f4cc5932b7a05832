#include "report/explain.hpp"

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "investigate/compare.hpp"

namespace culprit::cli {
namespace {

struct ExplainOptions {
  Settings settings;
  std::string before;
  std::string after;
};

}  // namespace

void add_explain(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<ExplainOptions>();
  const auto command = program.subcommand("explain", "Say what differs on the GPU between two revisions");
  command.argument("A", options->before, "The fast revision");
  command.argument("B", options->after, "The slow one; WORKTREE for uncommitted files");
  options->settings.add_measuring_flags(command);
  command.examples(
      {"culprit explain main~1 main", "culprit explain main@cuda-12.4 main@cuda-13.0 --case attention"});
  command.on_run([options, &invocation] {
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return investigate::run_explain(workspace, options->before, options->after);
    });
    print_result(result, options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

#include "jobs/bisect.hpp"

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/terminal.hpp"

namespace culprit::cli {
namespace {

struct Options {
  Settings settings;
  jobs::BisectRequest request;
};

int exit_code_of(report::Outcome outcome) {
  if (outcome == report::Outcome::found) return exit_code::ok;
  return outcome == report::Outcome::no_change ? exit_code::no_change : exit_code::unsure;
}

}  // namespace

void add_bisect(const Command& program, const jobs::Invocation& invocation) {
  const auto options = std::make_shared<Options>();
  auto& [settings, request] = *options;
  const auto command = program.subcommand("bisect", "Find the commits that changed performance");
  command.argument("GOOD", request.good, "The older revision");
  command.argument("BAD", request.bad, "The newer one");
  command.arguments("PATHS", request.paths, "After --: suspect the commits that touch these");
  command.flag("--first-parent", request.first_parent,
               "Stay on the main line: a merge answers for its branch");
  command.option("--skip", "REV", request.skip, "Never build this revision, or range A..B");
  settings.add_measuring_flags(command);
  command.examples({"culprit bisect v1.2 main --build 'make bench' --run ./bench",
                    "culprit bisect v1.2 main --case 'attention/*' --budget 2h -- src/"});
  command.on_run([options, &invocation] {
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return jobs::run_bisect(workspace, options->request);
    });
    print_result(result, options->settings.json());
    return exit_code_of(result.outcome);
  });
}

}  // namespace culprit::cli

#include "engine/run.hpp"

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "report/terminal.hpp"

namespace culprit::cli {
namespace {

struct RunOptions {
  Settings settings;
  engine::RunRequest request;
};

Command::Setter at_least_one(std::size_t& target) {
  return [&target](const std::string& text) { target = config::read_positive_count(text); };
}

}  // namespace

void add_run(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<RunOptions>();
  auto& [settings, request] = *options;
  const auto command = program.subcommand("run", "Measure revisions into the history");
  command.arguments("REV", request.revisions, "Revisions, or ranges A..B (default: HEAD)");
  command.option("--every", "N", at_least_one(request.every), "Of a range, only every Nth commit");
  command.flag("--tags", request.tags, "Only tagged commits; without REV, every tag");
  command.option("--runs", "N", at_least_one(request.runs),
                 "Runs of each workload on a revision (default: 3)");
  settings.add_measuring_flags(command);
  command.examples({"culprit run v1.0..main --every 10", "culprit run --tags"});
  command.on_run([options, &invocation] {
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return engine::run_revisions(workspace, options->request);
    });
    print_result(result, options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

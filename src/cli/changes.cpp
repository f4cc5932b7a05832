#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "jobs/history.hpp"
#include "jobs/workspace.hpp"

namespace culprit::cli {
namespace {

struct ChangesOptions {
  Settings settings;
  jobs::HistoryFilter filter;
};

}  // namespace

void add_changes(const Command& program) {
  const auto options = std::make_shared<ChangesOptions>();
  const auto command = program.subcommand("changes", "Find the steps in the stored timings");
  command.arguments("CASE", options->filter.cases, "A case or a glob (default: all)");
  options->settings.add_place_flags(command);
  add_filter_flags(command, options->filter);
  options->settings.add_threshold_flags(command.under("Judging"));
  command.examples({"culprit changes --threshold 10 --since 2026-01-01"});
  command.on_run([options] {
    const auto config = options->settings.config();
    const auto database = db::Database::open_read_only(jobs::database_file(config));
    print_result(jobs::changes(database, config, options->filter), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

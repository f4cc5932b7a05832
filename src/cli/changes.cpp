#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/history.hpp"
#include "history/state.hpp"
#include "report/history.hpp"

namespace culprit::cli {
namespace {

struct ChangesOptions {
  Settings settings;
  history::HistoryFilter filter;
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
    const auto database = db::Database::open_read_only(history::database_file(config));
    print_result(history::changes(database, config, options->filter), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

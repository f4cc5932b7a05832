#include "history/history.hpp"

#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "report/history.hpp"

namespace culprit::cli {
namespace {

struct HistoryOptions {
  Settings settings;
  history::HistoryFilter filter;
  bool csv = false;
};

}  // namespace

void add_history(const Command& program) {
  const auto options = std::make_shared<HistoryOptions>();
  const auto command = program.subcommand("history", "Show the stored timings of cases along history");
  command.arguments("CASE", options->filter.cases, "A case or a glob (default: all)");
  command.flag("--csv", options->csv, "Print every point as CSV");
  options->settings.add_place_flags(command);
  add_filter_flags(command, options->filter);
  command.examples(
      {"culprit history attention --since 2026-01-01", "culprit history 'copy/*' --range v1.2..main --csv"});
  command.on_run([options] {
    const auto config = options->settings.config();
    const auto result = history::history(db::Database::open_read_only(history::database_file(config)), config,
                                         options->filter);
    if (options->settings.json()) {
      report::write_json(result, print);
    } else if (options->csv) {
      report::write_csv(result, print);
    } else {
      print_result(result, false);
    }
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

#include <iostream>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "history/transfer.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct ExportOptions {
  Settings settings;
  history::HistoryFilter filter;
  std::string file;
  std::string format;
};

history::ExportFormat format_of(const ExportOptions& options) {
  const auto& name = options.format;
  if (name == "gha-data-js" || name == "data.js" || (name.empty() && options.file.ends_with(".js"))) {
    return history::ExportFormat::data_js;
  }
  if (name.empty() || name == "long" || name == "csv") return history::ExportFormat::long_csv;
  if (name == "wide") return history::ExportFormat::wide_csv;
  throw Error("unknown format \"" + name + "\"", "export writes long, wide or gha-data-js");
}

}  // namespace

void add_export(const Command& program) {
  const auto options = std::make_shared<ExportOptions>();
  const auto command = program.subcommand("export", "Write the history as a CSV file or a data.js");
  command.argument("FILE", options->file, "Where to (default: standard output)", Command::Need::optional);
  command.option("--format", "NAME", options->format,
                 "long (every sample; the default), wide (medians) or gha-data-js");
  options->settings.add_place_flags(command);
  add_filter_flags(command, options->filter);
  command.examples({"culprit export > history.csv", "culprit export dev/bench/data.js"});
  command.on_run([options] {
    const auto config = options->settings.config();
    const auto database = db::Database::open_read_only(history::database_file(config));
    if (!options->file.empty() && options->file != "-") {
      print_result(
          history::export_history(database, config, options->filter, format_of(*options), options->file),
          options->settings.json());
    } else if (options->settings.json()) {
      throw Error("with --json, export needs a FILE to write to",
                  "culprit history --json prints the history as JSON");
    } else {
      history::export_history(database, config, options->filter, format_of(*options), std::cout);
    }
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

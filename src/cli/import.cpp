#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "history/transfer.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct ImportOptions {
  Settings settings;
  std::string file;
  exchange::ImportOptions reading;
};

Better read_better(const std::string& text) {
  return config::read_better(text) == Better::higher ? Better::higher : Better::lower;
}

char read_decimal_mark(const std::string& text) {
  if (text == "point" || text == ".") return '.';
  if (text == "comma" || text == ",") return ',';
  throw Error("\"" + text + "\" is no decimal mark", "write point or comma");
}

exchange::DateOrder read_date_order(const std::string& text) {
  if (text == "day-first") return exchange::DateOrder::day_first;
  if (text == "month-first") return exchange::DateOrder::month_first;
  throw Error("\"" + text + "\" is no order of dates", "write day-first or month-first");
}

void add_reading_flags(const Command& command, exchange::ImportOptions& reading) {
  command.option("--unit", "UNIT", reading.unit, "The unit of the values, such as ns");
  command.option(
      "--better", "WAY", [&](const std::string& text) { reading.better = read_better(text); },
      "lower or higher (default: by the unit)");
  command.option("--testbed", "NAME", reading.testbed.gpu, "The machine (default: imported)");
  command.option("--workload", "NAME", reading.workload, "The workload (default: imported)");
  command.option(
      "--decimal", "MARK", [&](const std::string& text) { reading.decimal_mark = read_decimal_mark(text); },
      "point or comma");
  command.option(
      "--dates", "ORDER", [&](const std::string& text) { reading.date_order = read_date_order(text); },
      "day-first or month-first");
}

}  // namespace

void add_import(const Command& program) {
  const auto options = std::make_shared<ImportOptions>();
  const auto command = program.subcommand("import", "Add a history from a CSV file or a data.js");
  command.argument("FILE", options->file,
                   "Long or wide CSV, or github-action-benchmark's data.js; - for standard input");
  options->settings.add_place_flags(command);
  add_reading_flags(command.under("Where the file does not say"), options->reading);
  command.examples({"culprit import timings.csv --unit ns", "culprit import dev/bench/data.js"});
  command.on_run([options] {
    print_result(history::import_history(options->settings.config(), options->file, options->reading),
                 options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

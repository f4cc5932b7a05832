#include "db/sql.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct SqlOptions {
  Settings settings;
  std::string query;
  bool csv = false;
};

}  // namespace

void add_sql(const Command& program) {
  const auto options = std::make_shared<SqlOptions>();
  const auto command = program.subcommand("sql", "Query the database, read-only");
  command.argument("QUERY", options->query,
                   "A SELECT over history, readings, samples, series, runs, commits, builds, jobs or alerts");
  command.flag("--csv", options->csv, "Print the rows as CSV, as they come");
  options->settings.add_place_flags(command);
  command.examples({"culprit sql \"SELECT date, value FROM history WHERE case_name = 'copy'\"",
                    "culprit sql 'PRAGMA table_info(samples)'"});
  command.on_run([options] {
    const auto file = history::database_file(options->settings.config());
    if (options->csv && !options->settings.json()) {
      db::run_sql(file, options->query,
                  {[](const auto& names) {
                     print(report::csv_row({names.begin(), names.end()}));
                   },
                   [](const auto& values) { print(report::csv_row(values)); }});
      return exit_code::ok;
    }
    Table table;
    db::run_sql(file, options->query,
                {[&](const auto& names) { table.columns = names; },
                 [&](const auto& values) { table.rows.push_back(values); }});
    print_result(table, options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

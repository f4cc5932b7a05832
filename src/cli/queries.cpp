// The commands that ask the history a question.
#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "db/sql.hpp"
#include "history/history.hpp"
#include "history/state.hpp"
#include "report/history.hpp"

namespace culprit::cli {

void add_history(const Command& program) {
  const auto command = program.subcommand("history", "Show the stored timings of cases along history");
  auto& filter = command.keep<history::HistoryFilter>();
  command.arguments("CASE", filter.cases, "A case or a glob (default: all)");
  const auto& csv = command.flag("--csv", "Print every point as CSV");
  const auto& settings = place_settings(command);
  add_filter_flags(command, filter);
  command.examples(
      {"culprit history attention --since 2026-01-01", "culprit history 'copy/*' --range v1.2..main --csv"});
  command.on_run([&] {
    const auto config = settings.config();
    const auto result = history::history(read_database(config), config, filter);
    if (settings.json()) {
      report::write_json(result, print);
    } else if (csv) {
      report::write_csv(result, print);
    } else {
      print_result(result, false);
    }
  });
}

void add_changes(const Command& program) {
  const auto command = program.subcommand("changes", "Find the steps in the stored timings");
  auto& filter = command.keep<history::HistoryFilter>();
  command.arguments("CASE", filter.cases, "A case or a glob (default: all)");
  auto& settings = place_settings(command);
  add_filter_flags(command, filter);
  settings.add_threshold_flags(command.under("Judging"));
  command.examples({"culprit changes --threshold 10 --since 2026-01-01"});
  command.on_run([&] {
    const auto config = settings.config();
    print_result(history::changes(read_database(config), config, filter), settings.json());
  });
}

void add_sql(const Command& program) {
  const auto command = program.subcommand("sql", "Query the database, read-only");
  const auto& query = command.argument(
      "QUERY", "A SELECT over history, readings, samples, series, runs, commits, builds, jobs or alerts");
  const auto& csv = command.flag("--csv", "Print the rows as CSV, as they come");
  const auto& settings = place_settings(command);
  command.examples({"culprit sql \"SELECT date, value FROM history WHERE case_name = 'copy'\"",
                    "culprit sql 'PRAGMA table_info(samples)'"});
  command.on_run([&] {
    const auto file = history::database_file(settings.config());
    if (csv && !settings.json()) {
      db::run_sql(file, query,
                  {[](const auto& names) {
                     print(report::csv_row({names.begin(), names.end()}));
                   },
                   [](const auto& values) { print(report::csv_row(values)); }});
      return;
    }
    Table table;
    db::run_sql(file, query,
                {[&](const auto& names) { table.columns = names; },
                 [&](const auto& values) { table.rows.push_back(values); }});
    print_result(table, settings.json());
  });
}

}  // namespace culprit::cli

#include "watch/nightly/alerts.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "report/alerts.hpp"

namespace culprit::cli {
namespace {

struct AlertsOptions {
  Settings settings;
  bool only_open = false;
  std::vector<std::string> ids;
};

void add_accept(const Command& alerts, const std::shared_ptr<AlertsOptions>& options) {
  const auto command = alerts.subcommand("accept", "Take an intended slowdown as the new level");
  command.arguments("ID", options->ids, "The alerts' numbers", Command::Need::required);
  options->settings.add_place_flags(command);
  command.on_run([options] {
    auto database = history::open_database(options->settings.config());
    print_result(watch::accept_alerts(database, options->ids), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace

void add_alerts(const Command& program) {
  const auto options = std::make_shared<AlertsOptions>();
  const auto command = program.subcommand("alerts", "List what the nightly has found, or accept a slowdown");
  command.flag("--open", options->only_open, "Only the slowdowns that are neither fixed nor accepted");
  options->settings.add_place_flags(command);
  command.examples({"culprit alerts --open", "culprit alerts accept 3"});
  command.on_run([options] {
    const auto database = db::Database::open_read_only(history::database_file(options->settings.config()));
    const auto list =
        options->only_open ? watch::list_alerts(database, AlertState::open) : watch::list_alerts(database);
    print_result(list, options->settings.json());
    return exit_code::ok;
  });
  add_accept(command, options);
}

}  // namespace culprit::cli

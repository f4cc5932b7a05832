// The commands that list alerts and jobs, and close them.
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "history/state.hpp"
#include "watch/daemon/job_list.hpp"
#include "watch/nightly/alerts.hpp"

namespace culprit::cli {
namespace {

constexpr int newest_shown = 20;

db::JobFilter job_filter(bool unfinished, bool all) {
  if (unfinished) return {.states = {db::JobState::queued, db::JobState::running, db::JobState::interrupted}};
  if (all) return {};
  return {.limit = newest_shown};
}

void add_accept(const Command& alerts, Settings& settings) {
  const auto command = alerts.subcommand("accept", "Take an intended slowdown as the new level");
  auto& ids = command.keep<std::vector<std::string>>();
  command.arguments("ID", ids, "The alerts' numbers", Command::Need::required);
  settings.add_place_flags(command);
  command.on_run([&] {
    auto database = history::open_database(settings.config());
    print_result(watch::accept_alerts(database, ids), settings.json());
  });
}

void add_cancel(const Command& jobs, Settings& settings) {
  const auto command = jobs.subcommand("cancel", "Stop a job, or take it out of the queue");
  auto& ids = command.keep<std::vector<std::string>>();
  command.arguments("JOB", ids, "The jobs' numbers", Command::Need::required);
  settings.add_place_flags(command);
  command.on_run([&] {
    const auto config = settings.config();
    auto database = history::open_database(config);
    print_result(watch::cancel_jobs(database, config::state_folder(config), ids), settings.json());
  });
}

}  // namespace

void add_alerts(const Command& program) {
  const auto command = program.subcommand("alerts", "List what the nightly has found, or accept a slowdown");
  const auto& only_open = command.flag("--open", "Only the slowdowns that are neither fixed nor accepted");
  auto& settings = place_settings(command);
  command.examples({"culprit alerts --open", "culprit alerts accept 3"});
  command.on_run([&] {
    const auto database = read_database(settings.config());
    const auto list =
        only_open ? watch::list_alerts(database, AlertState::open) : watch::list_alerts(database);
    print_result(list, settings.json());
  });
  add_accept(command, settings);
}

void add_jobs(const Command& program) {
  const auto command = program.subcommand("jobs", "List the newest jobs, or cancel one");
  const auto& all = command.flag("--all", "Every job, as with --json, and not only the newest 20");
  const auto& unfinished = command.flag("--unfinished", "Only the queued, running and interrupted ones");
  auto& settings = place_settings(command);
  command.examples({"culprit jobs --unfinished", "culprit jobs cancel 17"});
  command.on_run([&] {
    const auto config = settings.config();
    const auto filter = job_filter(unfinished, all || settings.json());
    print_result(watch::list_jobs(read_database(config), config::state_folder(config), filter),
                 settings.json());
  });
  add_cancel(command, settings);
}

}  // namespace culprit::cli

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/state.hpp"
#include "report/job_list.hpp"
#include "watch/daemon/job_list.hpp"

namespace culprit::cli {
namespace {

constexpr int newest_shown = 20;

struct JobsOptions {
  Settings settings;
  bool all = false;
  bool unfinished = false;
  std::vector<std::string> ids;
};

db::JobFilter filter_of(const JobsOptions& options) {
  if (options.unfinished)
    return {.states = {db::JobState::queued, db::JobState::running, db::JobState::interrupted}};
  if (options.all || options.settings.json()) return {};
  return {.limit = newest_shown};
}

void add_cancel(const Command& list, const std::shared_ptr<JobsOptions>& options) {
  const auto command = list.subcommand("cancel", "Stop a job, or take it out of the queue");
  command.arguments("JOB", options->ids, "The jobs' numbers", Command::Need::required);
  options->settings.add_place_flags(command);
  command.on_run([options] {
    const auto config = options->settings.config();
    auto database = history::open_database(config);
    print_result(watch::cancel_jobs(database, config::state_folder(config), options->ids),
                 options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace

void add_jobs(const Command& program) {
  const auto options = std::make_shared<JobsOptions>();
  const auto command = program.subcommand("jobs", "List the newest jobs, or cancel one");
  command.flag("--all", options->all, "Every job, as with --json, and not only the newest 20");
  command.flag("--unfinished", options->unfinished, "Only the queued, running and interrupted ones");
  options->settings.add_place_flags(command);
  command.examples({"culprit jobs --unfinished", "culprit jobs cancel 17"});
  command.on_run([options] {
    const auto config = options->settings.config();
    const auto database = db::Database::open_read_only(history::database_file(config));
    print_result(watch::list_jobs(database, config::state_folder(config), filter_of(*options)),
                 options->settings.json());
    return exit_code::ok;
  });
  add_cancel(command, options);
}

}  // namespace culprit::cli

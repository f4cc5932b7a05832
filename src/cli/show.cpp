#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "jobs/job_record.hpp"
#include "jobs/workspace.hpp"

namespace culprit::cli {
namespace {

struct Options {
  Settings settings;
  std::string job;
};

}  // namespace

void add_show(const Command& program) {
  const auto options = std::make_shared<Options>();
  const auto command = program.subcommand("show", "Show a job's answer and its evidence");
  command.argument("JOB", options->job, "The job's number (default: the latest)", Command::Need::optional);
  options->settings.add_place_flags(command);
  command.on_run([options] {
    const auto database = db::Database::open_read_only(jobs::database_file(options->settings.config()));
    print_result(jobs::job_record(database, options->job), options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

#include "cli/commands.hpp"
#include "cli/job_output.hpp"
#include "cli/settings.hpp"
#include "engine/workspace.hpp"
#include "history/job_record.hpp"
#include "history/state.hpp"
#include "report/job_record.hpp"

namespace culprit::cli {
namespace {

struct ShowOptions {
  Settings settings;
  std::string job;
  JobOutput output;
};

}  // namespace

void add_show(const Command& program) {
  const auto options = std::make_shared<ShowOptions>();
  const auto command = program.subcommand("show", "Show a job's answer and its evidence");
  command.argument("JOB", options->job, "The job's number (default: the latest)", Command::Need::optional);
  options->output.add_flags(command);
  command.examples({"culprit show 17 --html job-17.html", "culprit show 17 --markdown"});
  options->settings.add_place_flags(command);
  command.on_run([options] {
    const auto& [settings, job, output] = *options;
    output.check(settings);
    const auto config = settings.config();
    output.write(history::job_record(db::Database::open_read_only(history::database_file(config)), job),
                 config, settings);
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

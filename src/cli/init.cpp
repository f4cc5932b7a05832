#include "starter/init.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "report/checkup.hpp"
#include "report/progress.hpp"

namespace culprit::cli {
namespace {

// The shared flags would read the config that is yet to be written.
struct InitOptions {
  bool json = false;
  config::Config place;
  starter::InitRequest request{.file = "config.yaml"};
};

}  // namespace

void add_init(const Command& program) {
  const auto options = std::make_shared<InitOptions>();
  auto& request = options->request;
  auto& place = options->place;
  const auto command = program.subcommand("init", "Write a config for this repository");
  command.flag("--json", options->json, "Print the result as one JSON object");
  command.option(
      "--config", "FILE", [&request](const std::string& file) { request.file = file; },
      "The file to write (default: ./config.yaml)");
  command.option("--repo", "PATH", place.repo, "The repository or its URL (default: .)");
  command.option(
      "--state", "DIR",
      [&place](const std::string& folder) { place.state = std::filesystem::absolute(folder); },
      "The folder for the database, builds and logs");
  command.option("--build", "COMMAND", request.build, "The build command, instead of a guess");
  command.option("--run", "COMMAND", request.runs, "A workload, instead of the guesses");
  command.flag("--force", request.overwrite, "Replace the file if it exists");
  command.examples({"culprit init", "culprit init --repo ../mylib --config mylib.yaml"});
  command.on_run([options] {
    const auto result = [&] {
      report::Progress progress(stderr);
      return starter::run_init(options->place, options->request,
                               [&](const Event& event) { progress.show(event); });
    }();
    print_result(result, options->json);
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

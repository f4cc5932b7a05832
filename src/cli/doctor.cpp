#include "starter/doctor.hpp"

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "report/checkup.hpp"

namespace culprit::cli {
namespace {

struct DoctorOptions {
  Settings settings;
  starter::DoctorRequest request;
};

std::size_t read_runs(const std::string& text) {
  const auto runs = config::read_count(text);
  if (runs < 3) throw Error("noise cannot be judged from fewer than 3 runs");
  return runs;
}

}  // namespace

void add_doctor(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<DoctorOptions>();
  auto& request = options->request;
  const auto command = program.subcommand("doctor", "Check that the config works, and how noisy it is");
  command.argument("REV", request.revision, "The revision to try (default: the branch)",
                   Command::Need::optional);
  command.option(
      "--runs", "N", [&request](const std::string& text) { request.runs = read_runs(text); },
      "Of each workload (default: 4 to 20, by time)");
  command.option(
      "--commits", "N",
      [&request](const std::string& text) {
        request.commits = static_cast<long>(config::read_positive_count(text));
      },
      "The range to estimate for (default: 100)");
  options->settings.add_measuring_flags(command);
  command.examples({"culprit doctor", "culprit doctor v5.2 --runs 30 --commits 800"});
  command.on_run([options, &invocation] {
    const auto result = in_workspace(options->settings.config(), invocation, [&](auto& workspace) {
      return starter::run_doctor(workspace, options->request);
    });
    print_result(result, options->settings.json());
    return result.status == Health::failed ? exit_code::error : exit_code::ok;
  });
}

}  // namespace culprit::cli

#include "watch/nightly/nightly.hpp"

#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/nightly.hpp"
#include "report/progress.hpp"
#include "report/terminal.hpp"

namespace culprit::cli {
namespace {

struct NightlyOptions {
  Settings settings;
  bool verbose = false;
};

int exit_code_of(const NightlyResult& result) {
  if (result.has_regression()) return exit_code::regression;
  if (result.error) return exit_code::error;
  return result.finished && result.unconfirmed.empty() ? exit_code::ok : exit_code::unsure;
}

// cron mails whatever a job prints, so without a terminal only what is news is printed.
void print_night(const NightlyResult& result, const NightlyOptions& options) {
  if (options.settings.json() || options.verbose || report::is_terminal(stdout)) {
    print_result(result, options.settings.json());
  } else {
    report::Page notices;
    for (const auto& notice : result.notices) draw(notices, notice);
    print(notices.text());
  }
  report::Page troubles(report::wants_colour(stderr));
  for (const auto& warning : result.warnings)
    troubles.paragraph("warning: " + warning, report::Tone::doubtful, 0, 9);
  if (result.error) report::draw_error(troubles, result.error->message, result.error->hint);
  std::fputs(troubles.text().c_str(), stderr);
}

int run_nightly(const NightlyOptions& options, const engine::Invocation& invocation) {
  auto config = options.settings.config();
  if (config.nightly.budget) config.budget = config.nightly.budget;
  catch_interrupts();
  std::optional<report::Progress> progress;
  if (options.verbose || report::is_terminal(stderr)) progress.emplace(stderr);
  engine::Workspace workspace(std::move(config), invocation, [&](const Event& event) {
    if (progress) progress->show(event);
  });
  int code = exit_code::ok;
  watch::run_nightly(workspace, [&](const NightlyResult& result) {
    progress.reset();
    print_night(result, options);
    code = exit_code_of(result);
  });
  return code;
}

}  // namespace

void add_nightly(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<NightlyOptions>();
  const auto command =
      program.subcommand("nightly", "Fetch, measure, bisect what moved and notify; for cron");
  command.flag("--verbose", options->verbose, "Print progress and a quiet night's result in a pipe too");
  options->settings.add_branch_flag(command);
  options->settings.add_measuring_flags(command);
  command.examples({"culprit nightly --config /srv/mylib/config.yaml"});
  command.on_run([options, &invocation] { return run_nightly(*options, invocation); });
}

}  // namespace culprit::cli

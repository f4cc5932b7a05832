// The commands that follow a branch: for one night, or on a schedule.

#include "watch/nightly/nightly.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "report/progress.hpp"
#include "report/terminal.hpp"
#include "watch/daemon/daemon.hpp"

namespace culprit::cli {
namespace {

int exit_code_of(const NightlyResult& result) {
  if (result.has_regression()) return exit_code::regression;
  if (result.error) return exit_code::error;
  return result.finished && result.unconfirmed.empty() ? exit_code::ok : exit_code::unsure;
}

// cron mails whatever a job prints, so without a terminal only what is news is printed.
void print_night(const NightlyResult& result, const Settings& settings, bool verbose) {
  if (settings.json() || verbose || report::is_terminal(stdout)) {
    print_result(result, settings.json());
  } else {
    report::Document notices;
    for (const auto& notice : result.notices) notices.append(report::document_of(notice));
    print(report::to_terminal(notices));
  }
  report::Document troubles;
  for (const auto& warning : result.warnings)
    troubles.paragraph("warning: " + warning, report::Tone::doubtful, 0, 9);
  if (result.error) troubles.append(report::document_of(Failure{*result.error}));
  say(troubles);
}

int run_nightly(const Settings& settings, bool verbose, const engine::Invocation& invocation) {
  auto config = settings.config();
  if (config.nightly.budget) config.budget = config.nightly.budget;
  catch_interrupts();
  std::optional<report::Progress> progress;
  if (verbose || report::is_terminal(stderr)) progress.emplace(stderr);
  engine::Workspace workspace(std::move(config), invocation, [&](const Event& event) {
    if (progress) progress->show(event);
  });
  int code = exit_code::ok;
  watch::run_nightly(workspace, [&](const NightlyResult& result) {
    progress.reset();
    print_night(result, settings, verbose);
    code = exit_code_of(result);
  });
  return code;
}

// A night gets the daemon's own flags. An invocation lacks the token in a URL, which `repo` still has.
engine::Invocation nightly_of(engine::Invocation daemon, const std::string& repo) {
  const auto given = std::exchange(daemon.arguments, {"nightly"});
  for (std::size_t i = 1; i < given.size(); ++i) {
    if (given[i] == "--schedule") {
      ++i;
    } else if (given[i] == "--repo" || given[i].starts_with("--repo=")) {
      daemon.arguments.push_back("--repo=" + repo);
      if (given[i] == "--repo") ++i;
    } else if (!given[i].starts_with("--schedule=")) {
      daemon.arguments.push_back(given[i]);
    }
  }
  return daemon;
}

}  // namespace

void add_nightly(const Command& program, const engine::Invocation& invocation) {
  const auto command =
      program.subcommand("nightly", "Fetch, measure, bisect what moved and notify; for cron");
  auto& settings = command.keep<Settings>();
  const auto& verbose = command.flag("--verbose", "Print progress and a quiet night's result in a pipe too");
  settings.add_branch_flag(command);
  settings.add_measuring_flags(command);
  command.examples({"culprit nightly --config /srv/mylib/config.yaml"});
  command.on_run([&] { return run_nightly(settings, verbose, invocation); });
}

void add_daemon(const Command& program, const engine::Invocation& invocation) {
  const auto command = program.subcommand("daemon", "Run nightlies on a schedule, and queued jobs");
  auto& settings = command.keep<Settings>();
  auto& schedule = command.keep<std::optional<config::Schedule>>();
  command.option("--schedule", "CRON", schedule, config::read_schedule,
                 "When the nightly runs (default: nightly.schedule)");
  settings.add_branch_flag(command);
  settings.add_measuring_flags(command);
  command.examples(
      {"culprit daemon --config /srv/mylib/config.yaml", "culprit daemon --schedule '0 2 * * mon-fri'"});
  command.on_run([&] {
    const auto load = [&] {
      auto config = settings.config();
      if (schedule) config.nightly.schedule = schedule;
      if (config.nightly.schedule && config.workloads.empty())
        throw Error("the nightly has nothing to run", "pass --run COMMAND, or list workloads in config.yaml");
      return config;
    };
    watch::run_daemon({load, nightly_of(invocation, load().repo)});
  });
}

}  // namespace culprit::cli

#include "watch/daemon/daemon.hpp"

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/settings.hpp"

namespace culprit::cli {
namespace {

struct DaemonOptions {
  Settings settings;
  std::optional<config::Schedule> schedule;

  [[nodiscard]] config::Config config() const {
    auto config = settings.config();
    if (schedule) config.nightly.schedule = schedule;
    if (config.nightly.schedule && config.workloads.empty())
      throw Error("the nightly has nothing to run", "pass --run COMMAND, or list workloads in config.yaml");
    return config;
  }
};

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

void add_daemon(const Command& program, const engine::Invocation& invocation) {
  const auto options = std::make_shared<DaemonOptions>();
  const auto command = program.subcommand("daemon", "Run nightlies on a schedule, and queued jobs");
  command.option(
      "--schedule", "CRON",
      [&schedule = options->schedule](const std::string& text) { schedule.emplace(text); },
      "When the nightly runs (default: nightly.schedule)");
  options->settings.add_branch_flag(command);
  options->settings.add_measuring_flags(command);
  command.examples(
      {"culprit daemon --config /srv/mylib/config.yaml", "culprit daemon --schedule '0 2 * * mon-fri'"});
  command.on_run([options, &invocation] {
    watch::run_daemon({[&] { return options->config(); }, nightly_of(invocation, options->config().repo)});
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

#include <charconv>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "history/upkeep.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct DropOptions {
  Settings settings;
  db::RunFilter filter;
  bool undo = false;
};

db::Id read_id(const std::string& text) {
  db::Id id = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (failure != std::errc() || end != text.data() + text.size())
    throw Error("\"" + text + "\" is not a number");
  return id;
}

void add_run_flags(const Command& command, db::RunFilter& filter) {
  command.option(
      "--job", "N", [&](const std::string& text) { filter.job = read_id(text); }, "Only runs of this job");
  command.option(
      "--run", "N", [&](const std::string& text) { filter.run = read_id(text); },
      "Only this run, as sql numbers it");
  command.option(
      "--commit", "REV", [&](const std::string& text) { filter.commit = text; }, "Only runs of this commit");
  command.option(
      "--workload", "NAME", [&](const std::string& text) { filter.workload = text; },
      "Only runs of this workload");
  add_date_flags(command, "runs made", filter.measured_since, filter.measured_until);
}

}  // namespace

void add_drop(const Command& program) {
  const auto options = std::make_shared<DropOptions>();
  const auto command = program.subcommand("drop", "Take bad runs out of the history");
  command.flag("--undo", options->undo, "Put them back");
  options->settings.add_place_flags(command);
  add_run_flags(command.under("Which runs (all that are given must hold)"), options->filter);
  command.examples({"culprit drop --job 17", "culprit drop --since 2026-03-14 --until 2026-03-15"});
  command.on_run([options] {
    print_result(history::drop_runs(options->settings.config(), options->filter, options->undo),
                 options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

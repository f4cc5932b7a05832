// The commands that look after the state folder.
#include "history/upkeep.hpp"

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/history_flags.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "config/values.hpp"
#include "lab/gc.hpp"

namespace culprit::cli {
namespace {

db::Id read_id(const std::string& text) {
  if (const auto id = config::parse_integer<db::Id>(text)) return *id;
  throw Error("\"" + text + "\" is not a number");
}

void add_run_flags(const Command& command, db::RunFilter& filter) {
  command.option("--job", "N", filter.job, read_id, "Only runs of this job");
  command.option("--run", "N", filter.run, read_id, "Only this run, as sql numbers it");
  command.option("--commit", "REV", filter.commit, std::identity(), "Only runs of this commit");
  command.option("--workload", "NAME", filter.workload, std::identity(), "Only runs of this workload");
  add_date_flags(command, "runs made", filter.measured_since, filter.measured_until);
}

}  // namespace

void add_rename(const Command& program) {
  const auto command = program.subcommand("rename", "Let a renamed case keep its history");
  const auto& from = command.argument("OLD", "The name that it had");
  const auto& to = command.argument("NEW", "The name that it has now; OLD again undoes the renaming");
  const auto& settings = place_settings(command);
  command.on_run([&] { print_result(history::rename_case(settings.config(), from, to), settings.json()); });
}

void add_drop(const Command& program) {
  const auto command = program.subcommand("drop", "Take bad runs out of the history");
  auto& filter = command.keep<db::RunFilter>();
  const auto& undo = command.flag("--undo", "Put them back");
  const auto& settings = place_settings(command);
  add_run_flags(command.under("Which runs (all that are given must hold)"), filter);
  command.examples({"culprit drop --job 17", "culprit drop --since 2026-03-14 --until 2026-03-15"});
  command.on_run([&] { print_result(history::drop_runs(settings.config(), filter, undo), settings.json()); });
}

void add_backup(const Command& program) {
  const auto command = program.subcommand("backup", "Copy the database, even while it is in use");
  const auto& file =
      command.argument("FILE", "The copy. To restore it, name it culprit.db in an empty state folder");
  const auto& force = command.flag("--force", "Replace FILE if it exists");
  const auto& settings = place_settings(command);
  command.on_run([&] { print_result(history::back_up(settings.config(), file, force), settings.json()); });
}

void add_gc(const Command& program) {
  const auto command = program.subcommand("gc", "Show the kept builds, and trim them to their limit");
  auto& limit_bytes = command.keep<std::optional<std::uintmax_t>>();
  command.option("--limit", "SIZE", limit_bytes, config::read_bytes,
                 "Keep this much (default: build.cache_limit)");
  const auto& all = command.flag("--all", "Keep only what a running job holds");
  const auto& settings = place_settings(command);
  command.on_run([&] {
    auto config = settings.config();
    auto& limit = config.build.cache_limit_bytes;
    limit = all ? 0 : limit_bytes.value_or(limit);
    print_result(lab::trim_builds(config), settings.json());
  });
}

}  // namespace culprit::cli

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "history/upkeep.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct BackupOptions {
  Settings settings;
  std::string file;
  bool force = false;
};

}  // namespace

void add_backup(const Command& program) {
  const auto options = std::make_shared<BackupOptions>();
  const auto command = program.subcommand("backup", "Copy the database, even while it is in use");
  command.argument("FILE", options->file,
                   "The copy. To restore it, name it culprit.db in an empty state folder");
  command.flag("--force", options->force, "Replace FILE if it exists");
  options->settings.add_place_flags(command);
  command.on_run([options] {
    print_result(history::back_up(options->settings.config(), options->file, options->force),
                 options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

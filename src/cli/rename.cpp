#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/settings.hpp"
#include "history/upkeep.hpp"
#include "report/stored.hpp"

namespace culprit::cli {
namespace {

struct RenameOptions {
  Settings settings;
  std::string from;
  std::string to;
};

}  // namespace

void add_rename(const Command& program) {
  const auto options = std::make_shared<RenameOptions>();
  const auto command = program.subcommand("rename", "Let a renamed case keep its history");
  command.argument("OLD", options->from, "The name that it had");
  command.argument("NEW", options->to, "The name that it has now; OLD again undoes the renaming");
  options->settings.add_place_flags(command);
  command.on_run([options] {
    print_result(history::rename_case(options->settings.config(), options->from, options->to),
                 options->settings.json());
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

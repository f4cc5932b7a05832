#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "lab/slurm/worker.hpp"

namespace culprit::cli {

void add_work(const Command& program) {
  const auto folder = std::make_shared<std::string>();
  const auto command = program.subcommand("work", "Do the task of a Slurm job");
  command.hide();
  command.argument("FOLDER", *folder, "Where the controller left the task");
  command.on_run([folder] {
    catch_interrupts();
    lab::slurm::work(*folder);
    return exit_code::ok;
  });
}

}  // namespace culprit::cli

#include "base/interrupt.hpp"
#include "cli/commands.hpp"
#include "lab/slurm/task.hpp"

namespace culprit::cli {

void add_work(const Command& program) {
  const auto command = program.subcommand("work", "Do the task of a Slurm job");
  command.hide();
  const auto& folder = command.argument("FOLDER", "Where the controller left the task");
  command.on_run([&] {
    catch_interrupts();
    lab::slurm::work(folder);
  });
}

}  // namespace culprit::cli

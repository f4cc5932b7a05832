
#include <algorithm>
#include <cstdio>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "lab/slurm/task.hpp"

namespace culprit::lab::slurm {
namespace {

// Slurm signals a job's processes one by one, so a command may die of it a moment before we hear.
constexpr Seconds signal_delay{0.5};

// The allocation, and not the controller, says which GPU and which scratch folder a command has.
void adopt_allocation(process::Environment& environment) {
  const auto is_the_nodes = [](const auto& variable) {
    const auto& name = variable.first;
    return name.starts_with("SLURM") || name == "CUDA_VISIBLE_DEVICES" || name == "TMPDIR";
  };
  std::erase_if(environment, is_the_nodes);
  std::ranges::copy_if(process::current_environment(), std::inserter(environment, environment.end()),
                       is_the_nodes);
}

}  // namespace

void work(const std::filesystem::path& folder) {
  auto task = read_task(folder);
  if (task.build) adopt_allocation(task.build->environment);
  for (auto& run : task.runs) adopt_allocation(run.command.environment);

  const config::Config defaults;
  Reply reply;
  try {
    const auto executor = local_host(defaults, [](const std::string& text) { std::puts(text.c_str()); });
    if (task.build) {
      reply.build = executor->build(*task.build, {});
    } else {
      reply.round = executor->measure(task.runs);
    }
  } catch (const Error& error) {
    reply = {.error = error.what(), .hint = error.hint()};
  }
  const auto failed = [](const RunOutput& run) { return !run.result.ok(); };
  if (!reply.build.ok() || std::ranges::any_of(reply.round.runs, failed)) sleep_for(signal_delay);
  write_reply(folder, reply);
}

}  // namespace culprit::lab::slurm

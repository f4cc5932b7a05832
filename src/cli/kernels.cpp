#include "investigate/kernels/kernels.hpp"

#include "cli/commands.hpp"
#include "cli/in_workspace.hpp"
#include "cli/job_output.hpp"

namespace culprit::cli {

void add_kernels(const Command& program, const engine::Invocation& invocation) {
  const auto command = program.subcommand("kernels", "Say which kernels' machine code changed, with no GPU");
  auto& request = command.keep<investigate::KernelsRequest>();
  auto& output = command.keep<JobOutput>();
  auto& settings = command.keep<Settings>();
  command.argument("A", request.before, "A revision, or a range A..B");
  command.argument("B", request.after, "One to compare with it; WORKTREE for uncommitted files",
                   Command::Need::optional);
  command.option("--kernel", "GLOB", request.globs, "Only these kernels");
  output.add_flags(command);
  settings.add_hints_flag(command);
  settings.add_building_flags(command);
  command.examples(
      {"culprit kernels main WORKTREE --build make", "culprit kernels v1.2..main --kernel 'attend*'"});
  command.on_run([&] {
    output.check(settings);
    const bool is_range = request.before.find("..") != std::string::npos;
    if (is_range && !request.after.empty())
      throw Error("a range takes no second revision", "write A..B, or A B");
    auto config = settings.config();
    if (config.build.command.empty())
      throw Error("there is nothing to build", "pass --build COMMAND, or set build: in config.yaml");
    config.workloads.clear();
    config.times_nothing = true;
    const auto answer = [&](auto work) {
      output.write(in_workspace(config, invocation, work, request), config, settings);
    };
    if (is_range) return answer(investigate::kernel_history);
    return request.after.empty() ? answer(investigate::list_kernels) : answer(investigate::compare_kernels);
  });
}

}  // namespace culprit::cli

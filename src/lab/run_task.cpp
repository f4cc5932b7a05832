#include "lab/run_task.hpp"

#include <optional>
#include <set>

#include <fmt/core.h>

#include "base/interrupt.hpp"
#include "formats/parse.hpp"
#include "lab/open_watch.hpp"
#include "process/service.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr Seconds ready_pause{0.1};

process::Command step(const RunTask& task, const std::string& script) {
  return {.arguments = process::shell(script),
          .folder = task.command.folder,
          .environment = task.command.environment,
          .timeout = task.ready_timeout,
          .log = task.steps_log};
}

// Why the run cannot start, or nothing once it can.
std::optional<std::string> await_start(const RunTask& task, const std::optional<process::Service>& before) {
  for (const Stopwatch waited; waited.elapsed() < task.ready_timeout;) {
    const auto exit = before ? before->result(ready_pause) : process::Result{};
    if (exit && !exit->ok()) return "its before step " + exit->describe();
    if (task.ready.empty() ? exit.has_value() : process::run(step(task, task.ready)).ok()) return {};
    sleep_for(exit ? ready_pause : Seconds(0));
  }
  return "it was not ready after " + format_duration(task.ready_timeout);
}

void read_output_files(const RunTask& task, RunOutput& output) {
  std::error_code removed;
  std::set<fs::path> files{fs::directory_iterator(task.output_folder, removed), {}};
  if (!task.output_file.empty()) files = {task.output_file};
  for (const auto& file : files) {
    if (!fs::is_regular_file(file)) continue;
    if (output.written.size() + fs::file_size(file) > formats::max_output_bytes) {
      output.failure = fmt::format("it wrote over {} MiB of results", formats::max_output_bytes / mebibyte);
      return;
    }
    output.written += (output.written.empty() ? "" : "\n") + read_file(file);
  }
}

}  // namespace

RunOutput perform(const RunTask& task) {
  if (std::error_code missing; !fs::is_empty(task.output_folder, missing)) {
    remove_folder(task.output_folder);
    make_folders(task.output_folder);
  }
  if (!task.output_file.empty()) fs::remove(task.output_file);
  fs::remove(task.steps_log);

  const OpenWatch watch(task.command.environment);
  std::optional<process::Service> before;
  if (!task.before.empty()) {
    auto command = step(task, task.before);
    command.timeout.reset();
    before.emplace(std::move(command));
  }
  // Also on an interrupt: `after` may stop what is no process of ours, such as a container.
  const auto finish = [&] {
    const InterruptShield shield;
    if (!task.after.empty()) std::ignore = process::run(step(task, task.after));
  };
  RunOutput output;
  try {
    output.failure = await_start(task, before).value_or("");
    if (output.failure.empty()) output.result = process::run(task.command);
    watch.write_answer();
  } catch (...) {
    finish();
    throw;
  }
  finish();
  if (output.failure.empty() && output.result.ending == process::Ending::exited)
    read_output_files(task, output);
  return output;
}

}  // namespace culprit::lab

// What the controller and a Slurm job hand each other, as files in a folder that both see.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lab/host.hpp"

namespace culprit::lab::slurm {

// A build, or else a round. An empty round asks only what machine the node is.
struct Task {
  std::optional<process::Command> build;
  std::vector<RunTask> runs;
};

struct Reply {
  process::Result build;
  RoundOutput round;
  std::string error;  // not empty if the node could not do the task
  std::string hint;
};

void write_task(const std::filesystem::path& folder, const Task& task);
[[nodiscard]] Task read_task(const std::filesystem::path& folder);

void write_reply(const std::filesystem::path& folder, const Reply& reply);

// Nothing until the reply is there, whole.
[[nodiscard]] std::optional<Reply> read_reply(const std::filesystem::path& folder);

// The body of a Slurm job: does the task in `folder` on this node, and leaves the reply there.
// A job that is cancelled leaves none.
void work(const std::filesystem::path& folder);

}  // namespace culprit::lab::slurm

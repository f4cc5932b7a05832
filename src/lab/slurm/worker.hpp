#pragma once

#include <filesystem>

namespace culprit::lab::slurm {

// The body of a Slurm job: does the task in `folder` on this node, and leaves the reply there.
// A job that is cancelled leaves none.
void work(const std::filesystem::path& folder);

}  // namespace culprit::lab::slurm

// Repositories that stay at one revision while the library moves.
#pragma once

#include <filesystem>

#include "config/config.hpp"
#include "git/repository.hpp"
#include "lab/suite.hpp"

namespace culprit::lab {

// The config's suite, be it a folder or a revision of some repository, and its pinned repositories.
// Each revision is resolved now, so a branch that moves during a job changes nothing.
[[nodiscard]] Suite hold_suite(const config::Config& config, const git::Repository& library,
                               const std::filesystem::path& state, const Cache& cache);

}  // namespace culprit::lab

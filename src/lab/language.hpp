// A Python venv or a Julia project of each revision's own, on top of the packages that all revisions share.
#pragma once

#include <filesystem>
#include <string>

#include "config/config.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// The build command, after the steps that make the environment and before those that precompile it.
[[nodiscard]] std::string within_environment(config::Language language, const std::string& command);

// Makes commands use the environment in `prefix`, and the JIT caches beside it.
void activate(config::Language language, const std::filesystem::path& prefix,
              process::Environment& environment);

// A line for the interpreter, and for each shared package whose upgrade calls for new builds.
[[nodiscard]] std::string shared_versions(config::Language language, const process::Environment& environment);

}  // namespace culprit::lab

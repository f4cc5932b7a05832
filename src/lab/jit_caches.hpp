// Keeps what is compiled at run time, such as a Triton kernel, with the build whose code it is.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/build_files.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// Holds the JIT caches of the build that has this prefix.
[[nodiscard]] std::filesystem::path jit_folder(const std::filesystem::path& prefix);

// Empties the caches' variables, so that what the user's shell set can be told from what the config sets.
void forget_jit_caches(process::Environment& environment);

// Points the variables that have no value at folders of the build's own.
void use_own_jit_caches(const std::filesystem::path& prefix, process::Environment& environment);

// The variables that point at what the build does not own.
[[nodiscard]] std::vector<std::string> shared_jit_caches(const BuildFiles& build,
                                                         const process::Environment& environment);

}  // namespace culprit::lab

#pragma once

#include <string>

#include "config/config.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// Our own environment, less what must not reach a build or a run.
[[nodiscard]] process::Environment inherited_environment(const config::Config& config);

// Sets variables from the config. In a value, $NAME and ${NAME} stand for what `environment` held before; a
// name that it lacks, such as a linker's $ORIGIN, stays as it is.
void set_variables(process::Environment& environment, const config::Variables& variables);

// Empty if one of Culprit's libraries can be preloaded.
[[nodiscard]] std::string why_not_preloaded(const std::string& library);

// Has the loader put one of Culprit's libraries into each process. False if it cannot.
bool preload(const std::string& library, process::Environment& environment);

// Has each Python process run `code` as it starts, before any sitecustomize of its own. It is kept in
// `folder`.
void add_python_hook(const std::filesystem::path& folder, const std::string& code,
                     process::Environment& environment);

// A line for each compiler that `build_command` may use in this environment, with the version that it
// reports.
[[nodiscard]] std::string compiler_versions(const process::Environment& environment,
                                            const std::string& build_command);

}  // namespace culprit::lab

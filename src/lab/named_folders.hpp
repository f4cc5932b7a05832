#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "lab/build_files.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// The folders from which a run could take another copy of the build's files: those of the search paths, and
// those that `commands` name, or the scripts that they start at any depth. `clone` may be empty.
[[nodiscard]] std::set<std::filesystem::path> named_folders(std::vector<std::string> commands,
                                                            const process::Environment& environment,
                                                            const BuildFiles& build,
                                                            const std::filesystem::path& clone);

}  // namespace culprit::lab

// The kernels of a whole build, and how two builds' kernels differ.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "binary/functions.hpp"

namespace culprit::binary {

struct BuiltKernels {
  std::vector<Function> functions;
  bool has_lone_ptx = false;
};

// Where a kernel lies both in something linked and in an object or a static library, the linked one counts.
[[nodiscard]] BuiltKernels kernels_in(const std::vector<std::filesystem::path>& files);

// One for each name that any glob matches, with or without its namespaces and parameters. No globs match all.
[[nodiscard]] std::vector<Kernel> tabulate(const std::vector<Function>& functions,
                                           const std::vector<std::string>& globs);

// Pairs them by name, then across a change of a namespace's version, then across one of the parameters.
// Instances of one template with the same code are paired last.
[[nodiscard]] std::vector<KernelChange> compare(const std::vector<Kernel>& before,
                                                const std::vector<Kernel>& after);

}  // namespace culprit::binary

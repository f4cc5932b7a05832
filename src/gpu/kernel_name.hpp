#pragma once

#include <string>

namespace culprit::gpu {

// A kernel's symbol without its namespaces, result and parameters: "copy_chunks<float4>". It is the same in
// every build, which the symbol of a kernel in an anonymous namespace is not.
[[nodiscard]] std::string kernel_name(const std::string& symbol);

// The same without template arguments: "copy_chunks".
[[nodiscard]] std::string family_of(const std::string& name);

}  // namespace culprit::gpu

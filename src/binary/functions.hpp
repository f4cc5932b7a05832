// The kernels of a cubin and the functions of an object, each with its fingerprint.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernels.hpp"

namespace culprit::binary {

struct Function {
  std::string name;      // demangled
  int architecture = 0;  // 90 for sm_90; 0 on the host
  KernelCode code;       // on the host it has only the fingerprint, and its bytes as `instructions`
};

// A fingerprint covers what the function calls within the image, and the initial values of the variables that
// it names. It leaves out names, paths, and the line numbers of a kernel's asserts. A host object must have
// been compiled with -ffunction-sections.
[[nodiscard]] std::vector<Function> functions_in(std::string_view image);

// Those that stand for the function of that name: the same, or else the same but for its namespaces'
// versions, or else any instance of its template.
[[nodiscard]] std::vector<Function> counterparts_of(const std::string& name,
                                                    const std::vector<Function>& among);

// One hash for several, whatever their order and however often each occurs.
[[nodiscard]] std::string joint_fingerprint(const std::vector<Function>& functions);

struct Symbol {
  std::string name;  // as it is in the image
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

// The functions that an image defines, by their addresses. It is quick, as it reads no code.
[[nodiscard]] std::vector<Symbol> symbols_in(std::string_view image);

// The place of a kernel's symbol in a cubin's table, if it holds that kernel.
[[nodiscard]] std::optional<unsigned> symbol_index(std::string_view cubin, const std::string& symbol);

// 90 for a cubin of sm_90, and 0 for any other image.
[[nodiscard]] int architecture_of(std::string_view image);

}  // namespace culprit::binary

#include "gpu/kernel_name.hpp"

#include <cstdlib>
#include <memory>

#include <cxxabi.h>
#include <re2/re2.h>

namespace culprit::gpu {

std::string kernel_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!demangled) return symbol;

  static const RE2 scopes(R"(^void |\(anonymous namespace\)::|\b\w+::)");
  std::string name = demangled.get();
  RE2::GlobalReplace(&name, scopes, "");
  int depth = 0;
  for (std::size_t place = 0; place < name.size(); ++place) {
    if (name[place] == '<') ++depth;
    if (name[place] == '>') --depth;
    if (name[place] == '(' && depth == 0) return name.substr(0, place);
  }
  return name;
}

std::string family_of(const std::string& name) { return name.substr(0, name.find('<')); }

}  // namespace culprit::gpu

#include "binary/names.hpp"

#include <cstdlib>
#include <memory>

#include <cxxabi.h>
#include <re2/re2.h>

namespace culprit::binary {

std::string demangle(std::string_view symbol) {
  // Under -rdc, nvcc puts a hash of the path, and its length, in front of a static function's symbol.
  static const RE2 private_prefix(R"(^__nv_static_\d+_\w*?_(_Z))");
  std::string name(symbol.substr(0, symbol.find('.', 1)));  // "f.constprop.0", "f.cold"
  RE2::Replace(&name, private_prefix, R"(\1)");
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!demangled) return name;
  static const RE2 private_namespace(R"(\b_INTERNAL_\w+::)");
  name = demangled.get();
  RE2::GlobalReplace(&name, private_namespace, "");
  return name;
}

std::string versionless(const std::string& name) {
  static const RE2 versioned(R"(\b\w*\d\w*::)");
  auto plain = name;
  RE2::GlobalReplace(&plain, versioned, "");
  return plain;
}

std::string short_name(const std::string& name) {
  static const RE2 scopes(R"(\(anonymous namespace\)::|\b\w+::)");
  auto plain = name;
  RE2::GlobalReplace(&plain, scopes, "");
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t place = 0; place < plain.size(); ++place) {
    if (plain[place] == '<') ++depth;
    if (plain[place] == '>') --depth;
    if (plain[place] == ' ' && depth == 0) start = place + 1;
    if (plain[place] == '(' && depth == 0) return plain.substr(start, place - start);
  }
  return plain;
}

std::string family_of(const std::string& short_name) { return short_name.substr(0, short_name.find('<')); }

}  // namespace culprit::binary

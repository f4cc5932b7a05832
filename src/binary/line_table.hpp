#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace culprit::binary {

// By file, as the compiler spelt its path.
using Lines = std::map<std::string, std::set<long>>;

// The source lines that a function's code came from, inlined ones too. `name` is demangled. Empty if the
// image has no line table, as without -g or -lineinfo.
[[nodiscard]] Lines lines_of(std::string_view image, const std::string& name);

// The one with most of them, or nothing.
[[nodiscard]] std::string main_file_of(const Lines& lines);

}  // namespace culprit::binary

// What the launcher makes of a compiler's command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace culprit::launcher {

// A program and its arguments.
using Words = std::vector<std::string>;

// The compiler's command, from the launcher's own: "culprit-compile COMPILER ARGUMENTS", or a call through a
// link with the compiler's name.
[[nodiscard]] Words compiler_command(Words called);

[[nodiscard]] bool makes_an_object(const Words& command);

// The command to give ccache, or nothing if ccache could answer it with a stale object.
[[nodiscard]] std::optional<Words> cacheable(Words command);

// A command that only prints the files which `command` reads, or nothing if that could spoil the build.
[[nodiscard]] std::optional<Words> listing_command(const Words& command);

// The files that a rule for make depends on.
[[nodiscard]] Words files_in_rule(const std::string& rule);

[[nodiscard]] std::string replace_all(std::string text, const std::string& from, const std::string& to);

}  // namespace culprit::launcher

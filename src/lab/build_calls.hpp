// What a build had its compilers, make and ninja do. preload/build_hook.cpp notes that, whatever the build
// system.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/held_build.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// In all its texts a mark stands for the build's own folder, so the calls of two builds can be compared.
struct Call {
  std::string folder;
  process::Environment variables;      // those that sway a compiler
  std::vector<std::string> arguments;  // with response files spelt out, and no ccache in front
  Seconds elapsed{};

  [[nodiscard]] std::string program() const { return std::filesystem::path(arguments.front()).filename(); }
  [[nodiscard]] bool is_of_a_compiler() const;

  // A file that it names, from the root.
  [[nodiscard]] std::string path_of(const std::string& argument) const;

  // What it names after -o, or nothing.
  [[nodiscard]] std::string output() const;
};

// Has the processes of a build, which gets this environment, note their calls.
void note_calls(const HeldBuild& build, process::Environment& environment);

// Without those by which CMake and Meson try their tools. An incremental build keeps those of the builds
// before it, so the latest come last.
[[nodiscard]] std::vector<Call> calls_of(const HeldBuild& build);

// The text with the mark in place of the build's folder, and with any folder in place of the mark.
[[nodiscard]] std::string marked(std::string text, const HeldBuild& build);
[[nodiscard]] std::string placed(std::string text, const std::filesystem::path& folder);

}  // namespace culprit::lab

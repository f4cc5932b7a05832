// Tells, among the files that a run used, the copies of the project from harnesses, data and the system.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <vector>

#include "lab/build_files.hpp"

namespace culprit::lab {

// Who changed a file last. What a later build left alone is more often a tool or data that was fetched once.
enum class Writer { no_build, one_build, every_build };

// All paths are real.
struct Usage {
  std::set<std::filesystem::path> files;          // opened, executed or loaded
  std::set<std::filesystem::path> scripts;        // those that Python was started with
  std::set<std::filesystem::path> beside_script;  // the modules that Python found in its script's folder
  bool is_complete = false;                       // whether `files` has all that it opened in the build
  std::filesystem::path clone;                    // the user's, if there is one
  std::vector<std::filesystem::path> held;        // the suite and the pinned repositories
  std::function<Writer(const std::filesystem::path&)> writer_of;
};

struct SharedCopy {
  std::filesystem::path file;
  bool is_certain = false;
  bool is_library = false;
};

// Libraries come first: the program that loads one is more often a harness.
[[nodiscard]] std::vector<SharedCopy> shared_copies(const BuildFiles& build, const Usage& usage);

}  // namespace culprit::lab

#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "base/embedded.hpp"

// What the demo's history is made of: the real sources, and edits to them.
namespace culprit::demo {

// kernels/ and workloads/, with paths from the project's root.
std::span<const EmbeddedFile> library_sources();
std::span<const EmbeddedFile> suite_sources();

// Replaces every `before` in a file. With no `before`, it adds to the file's end, making the file if need be.
struct Edit {
  std::string_view path;
  std::string_view before;
  std::string_view after;
};

struct Change {
  std::string_view subject;
  std::vector<Edit> edits;
};

// Commits that leave the machine code of every timed kernel as it was, oldest first.
[[nodiscard]] const std::vector<Change>& innocent_changes();

// More such work, all over the library, as a squashed pull request has it around the lines that matter.
[[nodiscard]] Change squashed_with_tidying(Change change);

// A commit that moves one case, with a version for each backend.
struct Plant {
  std::string_view kind;
  std::size_t position;  // How many innocent commits precede it.
  std::string_view case_name;
  bool is_fix = false;
  struct Version {
    std::string_view effect;
    Change change;
  } cuda, host;
};

// Oldest first.
[[nodiscard]] const std::vector<Plant>& plants();

}  // namespace culprit::demo

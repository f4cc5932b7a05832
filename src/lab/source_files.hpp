#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "binary/line_table.hpp"
#include "git/repository.hpp"
#include "lab/held_build.hpp"

namespace culprit::lab {

// Tells the files of a build that come from the repository from those that the build made.
class SourceFiles {
 public:
  SourceFiles(const git::Repository& repository, const HeldBuild& build);

  // The path in the repository of a file that lies in the checkout, or is a link to or a copy of one there,
  // as an installed header or Python module is.
  [[nodiscard]] std::optional<std::string> origin_of(const std::filesystem::path& file) const;

  // Those of the lines that have one, by that path. Relative paths start at `folder`.
  [[nodiscard]] binary::Lines origins_of(const binary::Lines& lines,
                                         const std::filesystem::path& folder) const;

  // What the build left in its checkout and its prefix.
  [[nodiscard]] std::vector<std::filesystem::path> made() const;

 private:
  [[nodiscard]] bool is_tracked(const std::filesystem::path& real) const;

  std::filesystem::path checkout_;
  std::filesystem::path prefix_;
  std::set<std::string> tracked_;  // a submodule is one of these
  std::multimap<std::string, std::string> by_name_;
};

}  // namespace culprit::lab

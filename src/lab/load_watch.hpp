#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lab/builder.hpp"
#include "process/process.hpp"

namespace culprit::lab {

// Finds out whether a run used its build's own shared libraries, Python packages and Julia images, or another
// copy of them. The dynamic loader and Python say what they load, which costs a little time at start-up only.
class LoadWatch {
 public:
  // A library's name, and the file from which it came.
  using Strays = std::map<std::string, std::filesystem::path>;

  // Whether the build holds a library at all, and this workload has not yet been watched on it.
  [[nodiscard]] bool is_due(const Build& build, std::size_t workload);

  // Changes the environment of a run, so that `collect` can tell what it loaded.
  void prepare(const Build& build, std::size_t workload, process::Environment& environment);

  // The build's libraries that the prepared runs loaded only from elsewhere.
  [[nodiscard]] Strays collect(const Build& build, std::size_t workload, const Suite& suite);

 private:
  const std::set<std::string>& libraries_of(const Build& build);

  std::map<std::filesystem::path, std::set<std::string>> libraries_;
  std::set<std::pair<std::filesystem::path, std::size_t>> watched_;
};

}  // namespace culprit::lab

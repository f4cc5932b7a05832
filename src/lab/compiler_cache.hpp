#pragma once

#include <filesystem>
#include <string>

#include "process/process.hpp"

namespace culprit::lab {

// ccache, set up so that it hits across checkouts and is safe for nvcc.
class CompilerCache {
 public:
  // Throws if ccache is not installed. Builds that are `side_by_side` on this machine take turns at a file
  // that they have in common, so that only one compiles it.
  CompilerCache(std::filesystem::path folder, bool side_by_side);

  // Sends the compilers of a build in `build_folder` through the cache. Only builds of one `recipe` share
  // objects, for ccache does not see all that sways nvcc, such as NVCC_APPEND_FLAGS.
  void attach(process::Environment& environment, const std::filesystem::path& build_folder,
              const std::string& recipe, bool has_cmake_files) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path ccache_;
  std::filesystem::path launcher_;
  std::filesystem::path turns_;  // empty if builds take none
};

}  // namespace culprit::lab

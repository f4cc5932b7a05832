#pragma once

#include <filesystem>
#include <string>

#include "process/process.hpp"

namespace culprit::lab {

// ccache, set up so that it hits across checkouts and is safe for nvcc.
class CompilerCache {
 public:
  // Throws if ccache is not installed.
  explicit CompilerCache(std::filesystem::path folder);

  // Sends the compilers of a build in `build_folder` through the cache. Only builds of one `recipe` share
  // objects, for ccache does not see all that sways nvcc, such as NVCC_APPEND_FLAGS.
  void attach(process::Environment& environment, const std::filesystem::path& build_folder,
              const std::string& recipe) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path ccache_;
  std::filesystem::path launcher_;
};

}  // namespace culprit::lab

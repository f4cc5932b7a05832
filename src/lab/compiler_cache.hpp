#pragma once

#include <filesystem>
#include <string>

#include "process/process.hpp"

namespace culprit::lab {

// ccache, set up so that it hits across checkouts and is safe for nvcc.
class CompilerCache {
 public:
  // Throws if ccache or the launcher is missing. Builds that are `side_by_side` on this machine take turns at
  // a file that they have in common, so that only one compiles it.
  CompilerCache(std::filesystem::path folder, bool side_by_side);

  struct Client {
    std::filesystem::path folder;  // of a build
    // Only builds of one recipe share objects, for ccache does not see all that sways nvcc, such as
    // NVCC_APPEND_FLAGS.
    std::string recipe;
    bool has_cmake_files = false;
    bool takes_objects = true;  // if not, it compiles everything, and only stores the objects
  };

  // What the compilers of a build asked of the cache.
  struct Use {
    bool attached = false;
    long compiles = 0;
    long hits = 0;
  };

  // Sends the compilers of a build through the cache.
  void attach(process::Environment& environment, const Client& client) const;

  [[nodiscard]] static Use use_by(const std::filesystem::path& build_folder);

 private:
  std::filesystem::path folder_;
  std::filesystem::path ccache_;
  std::filesystem::path launcher_;
  std::filesystem::path turns_;  // empty if builds take none
};

}  // namespace culprit::lab

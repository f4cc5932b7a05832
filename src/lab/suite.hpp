#pragma once

#include <filesystem>
#include <string>

#include "lab/cache.hpp"

namespace culprit::lab {

// A private copy of the suite. It stays the same for a whole job, whatever happens in the user's folder, and
// nothing that a workload writes reaches that folder.
struct Suite {
  std::string hash;  // empty without a suite
  Cache::Entry copy;
  Cache::Entry pinned;  // holds a checkout of each pinned repository
};

// Leaves out `state`, should it lie inside `folder`.
[[nodiscard]] Suite hold_still(const std::filesystem::path& folder, const std::filesystem::path& state,
                               const Cache& cache);

}  // namespace culprit::lab

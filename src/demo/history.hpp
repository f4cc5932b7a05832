#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/demo.hpp"

namespace culprit::demo {

enum class Backend { cuda, host };

// "cuda" or "host", as the Makefile's BACKEND has them.
[[nodiscard]] std::string_view name_of(Backend backend);

// The kinds of slowdown that `names` asks for. Besides the kinds, "all" and "none" are names.
[[nodiscard]] std::set<std::string> parse_kinds(const std::vector<std::string>& names);

struct Step {
  std::string subject;
  std::map<std::string, std::string> files;  // The new text of those that changed.
  std::optional<PlantedCommit> planted;      // Without its hash. None for an innocent commit.
};

// The commits of the sample library, oldest first. The first holds kernels/ as it is in this project.
[[nodiscard]] std::vector<Step> history(Backend backend, const std::set<std::string>& kinds);

}  // namespace culprit::demo

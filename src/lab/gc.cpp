#include "lab/gc.hpp"

#include <algorithm>

#include "lab/cache.hpp"

namespace culprit::lab {
namespace {

std::vector<KeptBuild> describe(const std::vector<Cache::Stock>& oldest_first) {
  const auto now = std::filesystem::file_time_type::clock::now();
  std::vector<KeptBuild> builds;
  for (const auto& [label, bytes, used, place] : oldest_first) {
    builds.push_back({label.commit, bytes, label.key.empty() ? 0 : Seconds(now - used).count(), place});
  }
  std::ranges::reverse(builds);
  return builds;
}

}  // namespace

CacheReport trim_builds(const config::Config& config) {
  const auto folder = config::state_folder(config) / "builds";
  CacheReport result{.limit_bytes = config.build.cache_limit_bytes};
  if (!std::filesystem::exists(folder)) return result;
  const Cache cache(folder, result.limit_bytes);
  result.removed = describe(cache.trim());
  result.kept = describe(cache.list());
  return result;
}

}  // namespace culprit::lab

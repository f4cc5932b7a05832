#pragma once

#include <compare>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "git/repository.hpp"
#include "lab/cache.hpp"
#include "lab/compiler_cache.hpp"
#include "lab/executor.hpp"
#include "lab/logs.hpp"
#include "lab/remedies.hpp"
#include "lab/suite.hpp"

namespace culprit::lab {

// A commit, together with the toolchain that builds it.
struct Revision {
  std::string commit;
  std::string toolchain;  // its name in the config, or empty for the machine's own

  friend auto operator<=>(const Revision&, const Revision&) = default;
};

// Copy 0 is a revision's ordinary build. Every other copy is a clean build in a folder of its own.
struct BuildRequest {
  Revision revision;
  std::size_t copy = 0;

  friend auto operator<=>(const BuildRequest&, const BuildRequest&) = default;
};

// The lowest copy that nothing stale can reach: an ordinary build may be incremental, or use a compiler
// cache.
[[nodiscard]] inline std::size_t clean_copy(const config::Config& config) {
  return config.build.incremental || config.build.compiler_cache ? 1 : 0;
}

// Its files stay for as long as any copy of this lives.
struct Build {
  BuildRequest request;
  bool cached = false;
  Seconds elapsed{};
  std::string failure;   // empty if it built: "exited with code 2"
  int failed_tries = 0;  // before the last one
  CompilerCache::Use compiler_cache;
  std::string compilers;
  std::filesystem::path log;
  Cache::Entry entry;

  [[nodiscard]] bool ok() const { return failure.empty(); }
  [[nodiscard]] std::filesystem::path checkout() const { return entry.folder / "src"; }
  [[nodiscard]] std::filesystem::path prefix() const { return entry.folder / "prefix"; }
  [[nodiscard]] std::filesystem::path output_folder() const { return entry.folder / "output"; }
  [[nodiscard]] std::filesystem::path patch_list() const { return entry.folder / "patches"; }
};

// Turns revisions into builds, through the cache. Threads may share it.
class Builder {
 public:
  Builder(const config::Config& config, git::Repository repository, const std::filesystem::path& state,
          Executor& executor);

  // A commit that does not build is a result. A fault of the machine, such as a full disk, is an Error.
  [[nodiscard]] Build build(const BuildRequest& request, const std::stop_token& cancel);

  // With build.incremental, a build takes over the checkout of the nearest commit that is neither in use
  // nor one of these.
  void spare(const std::vector<Revision>& revisions);

  // For each revision, whether this copy of it is in the cache.
  [[nodiscard]] std::vector<bool> are_cached(const std::vector<Revision>& revisions, std::size_t copy = 0);

  // All the variables of a command in this build's checkout.
  [[nodiscard]] process::Environment environment_of(const Build& build) const;

  // A hash of all that makes a build besides its sources.
  [[nodiscard]] std::string recipe_of(const std::string& toolchain);

  [[nodiscard]] const Remedies& remedies() const { return remedies_; }
  [[nodiscard]] const Suite& suite() const { return suite_; }
  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] const Logs& logs() const { return logs_; }

 private:
  [[nodiscard]] std::string compilers(const std::string& toolchain);
  [[nodiscard]] std::vector<std::string> keys_of(const std::vector<Revision>& revisions, std::size_t copy);
  [[nodiscard]] process::Environment configured(process::Environment environment,
                                                const std::string& toolchain) const;
  [[nodiscard]] std::string lineage_of(const BuildRequest& request);
  [[nodiscard]] std::vector<std::string> donors_for(const Cache::Label& label);
  [[nodiscard]] process::Command command_for(const Build& build) const;
  void prepare(Build& build, process::Command& command, git::Untracked leftovers);
  void make(Build& build, Cache::Start start, const std::stop_token& cancel);
  [[nodiscard]] bool deserves_another_try(const Build& build, const process::Result& result, bool was_clean);

  const config::Config& config_;
  git::Repository repository_;
  Executor& executor_;
  Cache cache_;
  Logs logs_;
  Suite suite_;
  Remedies remedies_;
  std::optional<CompilerCache> compiler_cache_;
  std::mutex mutex_;
  std::set<std::string> spared_;                  // keys
  std::map<std::string, std::string> compilers_;  // by toolchain
  std::set<std::string> lasting_complaints_;      // of builds that failed twice
};

}  // namespace culprit::lab

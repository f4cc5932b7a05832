#include "lab/builder.hpp"

#include <csignal>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "lab/environment.hpp"
#include "lab/language.hpp"
#include "lab/pinned.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

// The kernel ends a compiler this way when memory runs out, and the next try may have more.
bool looks_killed(const process::Result& result, const fs::path& log) {
  if (result.ending == process::Ending::signalled || result.code == 128 + SIGKILL) return true;
  return result.ending == process::Ending::exited && !result.ok() &&
         last_lines(log, 200).find("Killed") != std::string::npos;
}

}  // namespace

Builder::Builder(const config::Config& config, git::Repository repository, const fs::path& state,
                 Executor& executor)
    : config_(config),
      repository_(std::move(repository)),
      executor_(executor),
      cache_(state / "builds", config.build.cache_limit_bytes),
      logs_(state / "logs"),
      suite_(hold_suite(config, repository_, state, cache_)),
      remedies_(config.build, repository_) {}

Build Builder::build(const BuildRequest& request, const std::stop_token& cancel) {
  const auto key = keys_of({request.revision}, request.copy).front();
  Build build{.request = request,
              .cached = true,
              .compilers = compilers(request.revision.toolchain),
              .log = logs_.path(fmt::format("build-{}-{:.8}", short_hash(request.revision.commit), key))};
  const auto entry = cache_.obtain(key, [&](const fs::path& folder) {
    build.cached = false;
    build.entry.folder = folder;
    make(build, cancel);
    return build.ok();
  });
  build.entry = entry.value_or(Cache::Entry{});
  if (!build.cached) {
    cache_.trim();
    logs_.trim();
  }
  return build;
}

void Builder::check_out(const Build& build) const {
  repository_.check_out(build.request.revision.commit, build.checkout());
  write_file(build.patch_list(), join(remedies_.patch(build.checkout()), ", "));
}

void Builder::make(Build& build, const std::stop_token& cancel) {
  const Stopwatch clock;
  check_out(build);
  make_folders(build.prefix());
  make_folders(build.output_folder());
  build.elapsed = clock.elapsed();
  const auto script =
      within_environment(config_.build.environment, remedies_.command_for(build.request.revision.commit));
  if (script.empty()) return;

  write_file(build.log, "");
  const process::Command command{.arguments = process::shell(script),
                                 .folder = build.checkout(),
                                 .environment = environment_of(build),
                                 .timeout = config_.build.timeout,
                                 .log = build.log};
  auto result = executor_.build(command, cancel);
  build.elapsed += result.elapsed;
  if (looks_killed(result, build.log)) {
    check_out(build);
    result = executor_.build(command, cancel);
    build.elapsed += result.elapsed;
  }
  if (result.ok()) return;
  throw_if_disk_full(build.log);
  build.failure = result.describe();
}

std::vector<bool> Builder::are_cached(const std::vector<Revision>& revisions) {
  return cache_.contains(keys_of(revisions, 0));
}

process::Environment Builder::environment_of(const Build& build) const {
  auto environment = inherited_environment(config_);
  environment["PWD"] = build.checkout();
  environment["CULPRIT_COMMIT"] = build.request.revision.commit;
  environment["CULPRIT_SUITE"] = suite_.copy.folder;
  environment["CULPRIT_PREFIX"] = build.prefix();
  environment["CULPRIT_OUTPUT"] = build.output_folder() / "output.json";  // Julia saves to no other ending
  environment["CULPRIT_PINNED"] = suite_.pinned.folder;
  environment = configured(std::move(environment), build.request.revision.toolchain);
  activate(config_.build.environment, build.prefix(), environment);
  return environment;
}

process::Environment Builder::configured(process::Environment environment,
                                         const std::string& toolchain) const {
  set_variables(environment, config_.env);
  if (!toolchain.empty()) set_variables(environment, config::find_toolchain(config_, toolchain).env);
  return environment;
}

std::string Builder::compilers(const std::string& toolchain) {
  const std::lock_guard lock(mutex_);
  if (!compilers_.contains(toolchain)) {
    const auto environment = configured(inherited_environment(config_), toolchain);
    compilers_[toolchain] = compiler_versions(environment, config_.build.command) +
                            shared_versions(config_.build.environment, environment);
  }
  return compilers_[toolchain];
}

// A build can read its own commit, by `git describe` or $CULPRIT_COMMIT. So two commits share a build only
// where build.paths promises that nothing else matters.
std::vector<std::string> Builder::keys_of(const std::vector<Revision>& revisions, std::size_t copy) {
  std::vector<std::string> keys;
  for (const auto& revision : revisions) keys.push_back(revision.commit);
  if (!config_.build.paths.empty()) keys = repository_.content_hashes(keys, config_.build.paths);
  std::map<std::string, std::string> recipes;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    auto& recipe = recipes[revisions[i].toolchain];
    if (recipe.empty()) recipe = recipe_of(revisions[i].toolchain);
    keys[i] = hash_of({keys[i], recipe, std::to_string(copy)});
  }
  return keys;
}

std::string Builder::recipe_of(const std::string& toolchain) {
  std::vector<std::string> parts{config_.build.command, join(config_.build.paths, "\n"), suite_.hash,
                                 toolchain, compilers(toolchain)};
  parts.insert(parts.end(), remedies_.fingerprint().begin(), remedies_.fingerprint().end());
  for (const auto& [name, value] : configured({}, toolchain)) parts.push_back(name + "=" + value);
  // The flags that build systems take from the shell in which Culprit was started.
  const auto inherited = inherited_environment(config_);
  for (const std::string name :
       {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "CUDAFLAGS", "LDFLAGS", "NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS",
        "CUDAARCHS", "TORCH_CUDA_ARCH_LIST"}) {
    if (inherited.contains(name)) parts.push_back(name + "=" + inherited.at(name));
  }
  return hash_of(parts);
}

}  // namespace culprit::lab

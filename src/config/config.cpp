#include "config/config.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "git/location.hpp"

namespace culprit::config {

namespace fs = std::filesystem;

fs::path home_folder() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  if (const passwd* user = ::getpwuid(::geteuid())) return user->pw_dir;
  throw Error("this user has no home folder", "set HOME, or name a state folder with --state");
}

fs::path state_home() {
  const char* chosen = std::getenv("XDG_STATE_HOME");
  if (chosen != nullptr && fs::path(chosen).is_absolute()) return chosen;
  return home_folder() / ".local/state";
}

fs::path state_folder(const Config& config) {
  if (!config.state.empty()) return fs::weakly_canonical(fs::absolute(config.state));
  // An imported history needs no repository: it then belongs to the folder.
  const auto place = fs::weakly_canonical(fs::absolute(config.repo));
  const auto identity = git::is_url(config.repo) || git::is_repository(config.repo)
                            ? git::identify(config.repo)
                            : git::Identity{"folder", place.string()};
  return fs::weakly_canonical(state_home() / "culprit" /
                              fmt::format("{}-{:.8}", identity.name, hash_of({identity.key})));
}

const Toolchain& find_toolchain(const Config& config, const std::string& name) {
  const auto found = std::ranges::find(config.toolchains, name, &Toolchain::name);
  if (found != config.toolchains.end()) return *found;
  std::vector<std::string> known;
  for (const auto& toolchain : config.toolchains) known.push_back(toolchain.name);
  throw Error(fmt::format("unknown toolchain \"{}\"", name), known.empty()
                                                                 ? "list it under toolchains: in config.yaml"
                                                                 : "the config has " + join(known, ", "));
}

std::size_t workload_named(const Config& config, const std::string& name) {
  return std::ranges::find(config.workloads, name, &Workload::name) - config.workloads.begin();
}

}  // namespace culprit::config

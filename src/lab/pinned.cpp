#include "lab/pinned.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "git/location.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

struct Resolved {
  git::Repository repository;
  std::string commit;
};

Resolved resolve(const config::Pin& pin, const git::Repository& library, const fs::path& state) {
  try {
    const auto repository =
        pin.repo.empty()
            ? library
            : git::Repository(pin.repo, state / "pinned" / hash_of({git::identify(pin.repo).key}));
    return {repository, repository.resolve(pin.revision)};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", pin.name, error.what()), error.hint());
  }
}

// Only the files under the suite's path identify it, so the library's other commits break no history.
Suite check_out_suite(const config::Pin& pin, const Resolved& source, const Cache& cache) {
  const auto content = source.repository.content_hashes({source.commit}, {":(literal)" + pin.path}).front();
  if (content.empty()) {
    throw Error(fmt::format("the suite's revision {} has no folder \"{}\"", pin.revision, pin.path),
                "its path starts at the root of its repository");
  }
  const auto hash = hash_of({"pinned suite", content, pin.path});
  const auto copy = cache.obtain(hash, [&](const fs::path& folder) {
    source.repository.check_out(source.commit, folder);
    return true;
  });
  Suite suite{hash, copy.value()};
  if (!pin.path.empty()) suite.copy.folder /= pin.path;
  return suite;
}

}  // namespace

Suite hold_suite(const config::Config& config, const git::Repository& library, const fs::path& state,
                 const Cache& cache) {
  auto suite =
      config.suite.empty() && config.pinned_suite
          ? check_out_suite(*config.pinned_suite, resolve(*config.pinned_suite, library, state), cache)
          : hold_still(config.suite, state, cache);
  if (config.pinned.empty()) return suite;

  std::map<std::string, Resolved> sources;
  std::vector<std::string> parts{"pinned"};
  for (const auto& pin : config.pinned) {
    const auto& source = sources.emplace(pin.name, resolve(pin, library, state)).first->second;
    parts.insert(parts.end(), {pin.name, source.commit});
  }
  const auto check_out_all = [&](const fs::path& folder) {
    for (const auto& [name, source] : sources) source.repository.check_out(source.commit, folder / name);
    return true;
  };
  suite.pinned = cache.obtain(hash_of(parts), check_out_all).value();
  suite.hash = hash_of({suite.hash, hash_of(parts)});
  return suite;
}

}  // namespace culprit::lab

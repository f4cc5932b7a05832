#include "lab/suite.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <vector>

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "git/location.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

// A larger file, such as a model, is linked instead of copied, and known by its size and date.
constexpr std::uintmax_t largest_copied = 16 * mebibyte;

std::vector<fs::directory_entry> list(const fs::path& folder, const fs::path& state) {
  std::vector<fs::directory_entry> files;
  for (fs::recursive_directory_iterator walk(folder), end; walk != end; ++walk) {
    const auto name = walk->path().filename();
    if (name == ".git" || name == "__pycache__" || name == ".pytest_cache" || walk->path() == state) {
      walk.disable_recursion_pending();
    } else if (walk->is_regular_file() || walk->is_directory()) {
      if (::access(walk->path().c_str(), R_OK) != 0)
        throw system_error("cannot read the suite's " + walk->path().string(), errno);
      files.push_back(*walk);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool is_linked(const fs::directory_entry& file) {
  return file.is_directory() ? file.is_symlink() : file.file_size() > largest_copied;
}

std::string fingerprint(const fs::directory_entry& file) {
  if (file.is_directory()) return file.is_symlink() ? fs::canonical(file).string() : "";
  if (is_linked(file)) {
    return fmt::format("{} {} {}", fs::canonical(file).string(), file.file_size(),
                       file.last_write_time().time_since_epoch().count());
  }
  const bool runnable = (file.status().permissions() & fs::perms::owner_exec) != fs::perms::none;
  return hash_of({read_file(file), runnable ? "x" : ""});
}

void copy_to(const fs::directory_entry& file, const fs::path& target) {
  if (is_linked(file)) {
    fs::create_symlink(fs::canonical(file), target);
  } else if (file.is_directory()) {
    make_folders(target);
  } else {
    fs::copy_file(file, target);
  }
}

// Leaves out `state`, should it lie inside `folder`.
Suite hold_still(const fs::path& folder, const fs::path& state, const Cache& cache) {
  if (folder.empty()) return {};
  if (!fs::is_directory(folder)) {
    throw Error("the suite " + folder.string() + " is not a folder",
                "check --suite, or suite: in the config");
  }
  const auto root = fs::canonical(folder);
  const auto files = list(root, state);
  std::vector<std::string> parts{"suite"};
  for (const auto& file : files)
    parts.insert(parts.end(), {file.path().lexically_relative(root), fingerprint(file)});
  const auto hash = hash_of(parts);
  const auto copy_all = [&](const fs::path& target) {
    for (const auto& file : files) copy_to(file, target / file.path().lexically_relative(root));
  };
  return {hash, cache.obtain(hash, copy_all)};
}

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
  const auto check_out = [&](const fs::path& folder) { source.repository.check_out(source.commit, folder); };
  Suite suite{hash, cache.obtain(hash, check_out)};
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
  };
  suite.pinned = cache.obtain(hash_of(parts), check_out_all);
  suite.hash = hash_of({suite.hash, hash_of(parts)});
  return suite;
}

}  // namespace culprit::lab

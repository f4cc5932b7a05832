#include "lab/remedies.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "git/patch.hpp"

namespace culprit::lab {

Remedies::Remedies(const config::Build& build, git::Repository repository)
    : repository_(std::move(repository)), command_(build.command), older_(build.older) {
  for (auto& [before, command] : older_) {
    try {
      before = repository_.resolve(before);
    } catch (const Error& error) {
      throw Error(fmt::format("build.older: {}", error.what()), error.hint());
    }
    fingerprint_.insert(fingerprint_.end(), {before, command});
  }
  for (const auto& file : build.patches) {
    patches_.push_back({file, read_file(file)});
    fingerprint_.push_back(patches_.back().text);
  }
}

// Of the boundaries that a commit lies before, the earliest counts, whatever their order in the config.
std::string Remedies::command_for(const std::string& commit) const {
  const config::OlderCommand* chosen = nullptr;
  for (const auto& older : older_) {
    if (repository_.is_ancestor(older.before, commit)) continue;
    if (!chosen || repository_.is_ancestor(older.before, chosen->before)) chosen = &older;
  }
  return chosen ? chosen->command : command_;
}

Remedies::Patched Remedies::patch(const std::filesystem::path& checkout) const {
  Patched patched;
  for (const auto& [file, text] : patches_)
    (git::apply_patch(checkout, text, file) ? patched.applied : patched.left_out).push_back(file.filename());
  return patched;
}

}  // namespace culprit::lab

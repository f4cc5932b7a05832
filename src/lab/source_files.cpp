#include "lab/source_files.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "lab/build_files.hpp"

namespace culprit::lab {

namespace fs = std::filesystem;

SourceFiles::SourceFiles(const git::Repository& repository, const HeldBuild& build)
    : checkout_(real_path(build.checkout())), prefix_(real_path(build.prefix())) {
  for (const auto& path : repository.files(build.request.revision.commit)) {
    tracked_.insert(path);
    by_name_.emplace(fs::path(path).filename(), path);
  }
}

bool SourceFiles::is_tracked(const fs::path& real) const {
  if (!lies_in(real, checkout_)) return false;
  for (auto path = real.lexically_relative(checkout_); !path.empty(); path = path.parent_path()) {
    if (tracked_.contains(path)) return true;
  }
  return false;
}

std::optional<std::string> SourceFiles::origin_of(const fs::path& file) const {
  const auto real = real_path(file);
  if (is_tracked(real)) return real.lexically_relative(checkout_);
  if (!lies_in(real, checkout_.parent_path()) || !is_file(real)) return {};
  std::optional<std::string> best;
  const auto common_ending = [&](const std::string& path) {
    return std::mismatch(path.rbegin(), path.rend(), real.native().rbegin(), real.native().rend()).first -
           path.rbegin();
  };
  for (auto [namesake, end] = by_name_.equal_range(real.filename()); namesake != end; ++namesake) {
    const auto& path = namesake->second;
    if (best && common_ending(path) <= common_ending(*best)) continue;
    if (is_file(checkout_ / path) && read_file(checkout_ / path) == read_file(real)) best = path;
  }
  return best;
}

binary::Lines SourceFiles::origins_of(const binary::Lines& lines, const fs::path& folder) const {
  binary::Lines own;
  for (const auto& [file, numbers] : lines) {
    if (const auto origin = origin_of(folder / file)) own[*origin].insert(numbers.begin(), numbers.end());
  }
  return own;
}

std::vector<fs::path> SourceFiles::made() const {
  std::vector<fs::path> files;
  for (const auto& folder : {checkout_, prefix_}) {
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, gone),
         end;
         entry != end; entry.increment(gone)) {
      if (entry->path().filename() == ".git") entry.disable_recursion_pending();
      if (entry->is_symlink(gone) || !entry->is_regular_file(gone)) continue;
      // A submodule may hold both its sources and what is built of them.
      if (!tracked_.contains(entry->path().lexically_relative(checkout_))) files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace culprit::lab

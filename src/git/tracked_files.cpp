#include "git/tracked_files.hpp"

#include <algorithm>
#include <cerrno>
#include <future>
#include <ranges>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <git2/sys/repository.h>
#include <sys/stat.h>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"

namespace culprit::git {

namespace fs = std::filesystem;

namespace {

constexpr auto action = "update a checkout";

// The index as we left it. Git gets a copy, with which a build may do as it likes.
constexpr auto own_index = ".git/written";

std::string parent_of(const std::string& path) {
  const auto slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

bool is_submodule(std::uint32_t mode) { return mode == GIT_FILEMODE_COMMIT; }

bool holds_attributes(std::string_view path) { return path.ends_with(".gitattributes"); }

git_index_entry entry_for(const TreeFile& file) {
  return {.mode = file.mode, .id = file.id, .path = file.path.c_str()};
}

bool holds(const std::string& path, const Status& status, const std::string& content) {
  if (status.st_size != std::ssize(content)) return false;
  return (S_ISLNK(status.st_mode) ? fs::read_symlink(path).string() : read_file(path, content.size())) ==
         content;
}

void create(const std::string& path, std::uint32_t mode, std::string_view content) {
  if (S_ISLNK(mode)) {
    if (::symlink(std::string(content).c_str(), path.c_str()) != 0)
      throw system_error("cannot write " + path, errno);
    return;
  }
  const Descriptor file(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666));
  if (!file) throw system_error("cannot write " + path, errno);
  while (!content.empty()) {
    const auto count = ::write(file.get(), content.data(), content.size());
    if (count < 0) throw system_error("cannot write " + path, errno);
    content.remove_prefix(count);
  }
}

}  // namespace

// Reading the index, writing it and looking at every file take about as long as each other, so they overlap.
// A file that the index vouches for is taken to be right until the survey says otherwise.
TrackedFiles::TrackedFiles(git_repository& checkout, const git_oid& commit)
    : checkout_(checkout),
      root_(git_repository_workdir(&checkout)),
      root_folder_(::open(root_.c_str(), O_PATH | O_CLOEXEC)) {
  if (!root_folder_) throw system_error("cannot open " + root_, errno);
  remove_folder(root_ + own_index + ".lock");
  auto index = std::async(std::launch::async, [path = root_ + own_index] {
    return acquire<IndexHandle>(action, git_index_open, path.c_str());
  });
  auto files = files_of(checkout, commit);
  Survey survey(files, root_folder_);
  index_ = index.get();
  check(git_repository_set_index(&checkout, index_.get()), action);

  const auto recorded = replace_entries(files);
  if (has_attribute("crlf") || has_attribute("ident")) attributes_from_ = commit;
  for (std::size_t i = 0; i < files.size(); ++i) {
    throw_if_interrupted();
    const bool is_file = !is_submodule(files[i].mode);
    make_folder(is_file ? parent_of(files[i].path) : files[i].path);
    if (is_file && (!recorded[i] || replaced_a_folder_)) update(files[i]);
  }
  check(git_index_write(index_.get()), action);

  survey.finish();
  bool mended = false;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!recorded[i] || recorded[i] == files[i].found || is_submodule(files[i].mode)) continue;
    throw_if_interrupted();
    update(files[i]);
    mended = true;
  }
  if (mended) check(git_index_write(index_.get()), action);
  write_file(root_ + ".git/index", read_file(root_ + own_index));
}

std::vector<std::optional<Stamp>> TrackedFiles::replace_entries(const std::vector<TreeFile>& files) {
  const auto index_status = status_of(root_folder_, own_index);
  const auto index_written_at = index_status ? Stamp(*index_status).modified_ns : 0;
  std::vector<std::optional<Stamp>> recorded(files.size());
  std::vector<std::string> gone;
  std::size_t at = 0;
  for (std::size_t i = 0; i < git_index_entrycount(index_.get()); ++i) {
    const auto& was = *git_index_get_byindex(index_.get(), i);
    while (at < files.size() && files[at].path < was.path) ++at;
    if (at == files.size() || files[at].path != was.path ||
        is_submodule(was.mode) != is_submodule(files[at].mode)) {
      gone.emplace_back(was.path);
      continue;
    }
    // A file written within the same tick of the clock as the index may have changed since without a trace.
    const bool vouched_for = Stamp(was).modified_ns < index_written_at;
    if (vouched_for && was.mode == files[at].mode && git_oid_equal(&was.id, &files[at].id))
      recorded[at].emplace(was);
  }
  // From the end, where the index has the least to shift.
  for (const auto& path : gone | std::views::reverse) {
    remove(path);
    check(git_index_remove(index_.get(), path.c_str(), 0), action);
  }
  bool attributes_changed = std::ranges::any_of(gone, holds_attributes);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (recorded[i]) continue;
    const auto entry = entry_for(files[i]);
    check(git_index_add(index_.get(), &entry), action);  // This refuses paths that lead out of the checkout.
    if (!holds_attributes(files[i].path)) continue;
    attributes_changed = true;
    remove(files[i].path);  // libgit2 would go on reading the old one.
  }
  if (attributes_changed) recorded.assign(files.size(), std::nullopt);
  return recorded;
}

void TrackedFiles::remove(const std::string& path) const {
  // A build may have put a link in a folder's place, and what lies behind it is not ours.
  for (auto folder = parent_of(path); !folder.empty(); folder = parent_of(folder)) {
    const auto status = status_of(root_folder_, folder.c_str());
    if (!status || !S_ISDIR(status->st_mode)) return;
  }
  remove_folder(root_ + path);
  for (auto folder = parent_of(path); !folder.empty() && ::rmdir((root_ + folder).c_str()) == 0;) {
    folder = parent_of(folder);
  }
}

// Paths come in order, so the folders above the last one are known to be there.
void TrackedFiles::make_folder(const std::string& path) {
  if (path.empty() || path == last_folder_ || last_folder_.starts_with(path + '/')) return;
  make_folder(parent_of(path));
  if (const auto status = status_of(root_folder_, path.c_str()); !status || !S_ISDIR(status->st_mode)) {
    if (status) remove_folder(root_ + path);
    replaced_a_folder_ = replaced_a_folder_ || status;
    make_folders(root_ + path);
  }
  last_folder_ = path;
}

void TrackedFiles::update(const TreeFile& file) {
  auto entry = entry_for(file);
  auto status = status_of(root_folder_, entry.path);
  const bool may_be_right = status && has_mode(*status, entry.mode);
  const auto path = root_ + entry.path;
  if (const auto content = content_of(entry); !may_be_right || !holds(path, *status, content)) {
    if (status) remove_folder(path);
    create(path, entry.mode, content);
    status = status_of(root_folder_, entry.path);
  }
  record(status.value(), entry);
  check(git_index_add(index_.get(), &entry), action);
}

std::string TrackedFiles::content_of(const git_index_entry& entry) const {
  const auto blob = try_acquire<BlobHandle>(git_blob_lookup, &checkout_, &entry.id);
  if (!blob) {
    throw Error(fmt::format("cannot read {} from the repository: {}", entry.path, last_failure()),
                "the clone is damaged: `git fsck` says how, and a fresh clone mends it");
  }
  if (!attributes_from_ || S_ISLNK(entry.mode)) {
    return {static_cast<const char*>(git_blob_rawcontent(blob.get())), git_blob_rawsize(blob.get())};
  }
  git_blob_filter_options options;
  check(git_blob_filter_options_init(&options, GIT_BLOB_FILTER_OPTIONS_VERSION), action);
  options.flags = GIT_BLOB_FILTER_ATTRIBUTES_FROM_COMMIT | GIT_BLOB_FILTER_NO_SYSTEM_ATTRIBUTES;
  options.attr_commit_id = *attributes_from_;
  Buffer converted;
  check(git_blob_filter(converted.get(), blob.get(), entry.path, &options), action);
  return converted.text();
}

void TrackedFiles::remove_untracked(const std::string& prefix) const {
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(root_ + prefix), {});
  for (const auto& entry : entries) {
    const auto path = entry.path().native().substr(root_.size());
    if (path == ".git" || git_index_get_bypath(index_.get(), path.c_str(), 0)) continue;
    if (git_index_find_prefix(nullptr, index_.get(), (path + '/').c_str()) == 0) {
      remove_untracked(path + '/');
    } else {
      remove_folder(entry.path());
    }
  }
}

bool TrackedFiles::has_attribute(std::string_view word) const {
  for (std::size_t i = 0; i < git_index_entrycount(index_.get()); ++i) {
    const auto* entry = git_index_get_byindex(index_.get(), i);
    if (!holds_attributes(entry->path) || !S_ISREG(entry->mode)) continue;
    const auto attributes = content_of(*entry);
    for (const auto line : split_lines(attributes)) {
      if (!line.starts_with('#') && line.find(word) != std::string_view::npos) return true;
    }
  }
  return false;
}

std::map<std::string, git_oid> TrackedFiles::submodules() const {
  std::map<std::string, git_oid> links;
  for (std::size_t i = 0; i < git_index_entrycount(index_.get()); ++i) {
    const auto* entry = git_index_get_byindex(index_.get(), i);
    if (is_submodule(entry->mode)) links.emplace(entry->path, entry->id);
  }
  return links;
}

}  // namespace culprit::git

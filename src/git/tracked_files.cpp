#include "git/tracked_files.hpp"

#include <algorithm>
#include <cerrno>
#include <span>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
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

using Status = struct stat;

std::optional<Status> status_of(const Descriptor& root, const char* path) {
  Status status{};
  return ::fstatat(root.get(), path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? std::optional(status)
                                                                        : std::nullopt;
}

std::string parent_of(const std::string& path) {
  const auto slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

std::chrono::nanoseconds time_of(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

git_index_time index_time(const timespec& time) {
  return {static_cast<std::int32_t>(time.tv_sec), static_cast<std::uint32_t>(time.tv_nsec)};
}

bool has_mode(const Status& status, std::uint32_t mode) {
  return (status.st_mode & S_IFMT) == (mode & S_IFMT) &&
         (S_ISLNK(mode) || (status.st_mode & S_IXUSR) == (mode & S_IXUSR));
}

bool is_as_recorded(const Status& status, const git_index_entry& entry) {
  const auto same = [](git_index_time a, git_index_time b) {
    return a.seconds == b.seconds && a.nanoseconds == b.nanoseconds;
  };
  return same(index_time(status.st_mtim), entry.mtime) && same(index_time(status.st_ctim), entry.ctime) &&
         static_cast<std::uint32_t>(status.st_size) == entry.file_size;
}

// A file of the commit that was checked out before.
struct Known {
  std::string path;
  git_index_entry entry;  // its own path is freed when the index changes
  bool untouched = false;
};

// Finds out which files are untouched, by the time that the threads have ended. Looking at every file is a
// third of the work of a move, so as in git it is shared out among the cores.
std::vector<std::jthread> inspect(std::vector<Known>& files, const Descriptor& root,
                                  std::chrono::nanoseconds index_written_at) {
  constexpr std::size_t least_share = 500;
  const std::size_t share =
      std::max(least_share, files.size() / std::clamp(std::thread::hardware_concurrency(), 1U, 16U) + 1);
  std::vector<std::jthread> threads;
  for (std::size_t first = 0; first < files.size(); first += share) {
    threads.emplace_back(
        [=, &root, own = std::span(files).subspan(first, std::min(share, files.size() - first))] {
          for (auto& [path, entry, untouched] : own) {
            const auto status = status_of(root, path.c_str());
            // A file written within the same tick of the clock as the index may have changed since without a
            // trace.
            untouched = status && has_mode(*status, entry.mode) && is_as_recorded(*status, entry) &&
                        time_of(status->st_mtim) < index_written_at;
          }
        });
  }
  return threads;
}

void record(const Status& status, git_index_entry& entry) {
  entry.ctime = index_time(status.st_ctim);
  entry.mtime = index_time(status.st_mtim);
  entry.dev = status.st_dev;
  entry.ino = status.st_ino;
  entry.uid = status.st_uid;
  entry.gid = status.st_gid;
  entry.file_size = status.st_size;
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

TrackedFiles::TrackedFiles(git_repository& checkout)
    : checkout_(checkout),
      root_(git_repository_workdir(&checkout)),
      root_folder_(::open(root_.c_str(), O_PATH | O_CLOEXEC)),
      index_(acquire<IndexHandle>(action, git_repository_index, &checkout)) {
  if (!root_folder_) throw system_error("cannot open " + root_, errno);
  if (const auto status = status_of(root_folder_, ".git/index")) index_written_at_ = time_of(status->st_mtim);
}

void TrackedFiles::move_to(const git_oid& commit) {
  std::vector<Known> before(git_index_entrycount(index_.get()));
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto* entry = git_index_get_byindex(index_.get(), i);
    before[i] = {entry->path, *entry};
  }
  {
    const auto inspectors = inspect(before, root_folder_, index_written_at_);
    // This refuses paths that lead out of the checkout, and keeps what it knew of files that do not differ.
    const auto target = acquire<CommitHandle>(action, git_commit_lookup, &checkout_, &commit);
    check(git_index_read_tree(index_.get(), acquire<TreeHandle>(action, git_commit_tree, target.get()).get()),
          action);
    if (has_attribute("crlf") || has_attribute("ident")) attributes_from_ = commit;
  }

  std::vector<bool> is_right(git_index_entrycount(index_.get()));
  std::size_t at = 0;
  for (const auto& [path, was, untouched] : before) {
    // Both lists are in the order of their paths.
    const git_index_entry* entry = nullptr;
    while ((entry = git_index_get_byindex(index_.get(), at)) && path > entry->path) ++at;
    if (!entry || path != entry->path ||
        (was.mode == GIT_FILEMODE_COMMIT) != (entry->mode == GIT_FILEMODE_COMMIT)) {
      remove(path);
    } else {
      is_right[at] = untouched && was.mode == entry->mode && git_oid_equal(&was.id, &entry->id);
    }
  }
  for (std::size_t i = 0; i < is_right.size(); ++i) {
    throw_if_interrupted();
    const auto& entry = *git_index_get_byindex(index_.get(), i);
    const bool is_submodule = entry.mode == GIT_FILEMODE_COMMIT;
    make_folder(is_submodule ? entry.path : parent_of(entry.path));
    if (!is_submodule && (!is_right[i] || replaced_a_folder_)) update(entry);
  }
  check(git_index_write(index_.get()), action);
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

void TrackedFiles::update(git_index_entry entry) {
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
    if (!std::string_view(entry->path).ends_with(".gitattributes") || !S_ISREG(entry->mode)) continue;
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
    if (entry->mode == GIT_FILEMODE_COMMIT) links.emplace(entry->path, entry->id);
  }
  return links;
}

}  // namespace culprit::git

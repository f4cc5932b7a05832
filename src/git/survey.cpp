#include "git/survey.hpp"

#include <algorithm>

#include <fcntl.h>

namespace culprit::git {
namespace {

constexpr auto surveying = "list a commit's files";
constexpr std::size_t files_at_a_time = 500;

git_index_time index_time(const timespec& time) {
  return {static_cast<std::int32_t>(time.tv_sec), static_cast<std::uint32_t>(time.tv_nsec)};
}

std::int64_t nanoseconds_of(git_index_time time) { return time.seconds * 1'000'000'000LL + time.nanoseconds; }

// Keeping each folder open spares the kernel walking down to it for each of its files.
void look_for(std::span<TreeFile> files, const Descriptor& root) {
  std::string open_path = "/";
  Descriptor folder;
  for (auto& file : files) {
    const std::size_t name_at = file.path.rfind('/') + 1;
    if (const auto path = std::string_view(file.path).substr(0, name_at); path != open_path) {
      open_path = path;
      folder = Descriptor(::openat(root.get(), ("./" + open_path).c_str(), O_PATH | O_CLOEXEC));
    }
    const auto status = status_of(folder, file.path.c_str() + name_at);
    if (status && has_mode(*status, file.mode)) file.found.emplace(*status);
  }
}

}  // namespace

std::optional<Status> status_of(const Descriptor& folder, const char* path) {
  Status status{};
  if (::fstatat(folder.get(), path, &status, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  return status;
}

bool has_mode(const Status& status, std::uint32_t mode) {
  return (status.st_mode & S_IFMT) == (mode & S_IFMT) &&
         (S_ISLNK(mode) || (status.st_mode & S_IXUSR) == (mode & S_IXUSR));
}

Stamp::Stamp(const Status& status)
    : modified_ns(nanoseconds_of(index_time(status.st_mtim))),
      changed_ns(nanoseconds_of(index_time(status.st_ctim))),
      size(status.st_size) {}

Stamp::Stamp(const git_index_entry& entry)
    : modified_ns(nanoseconds_of(entry.mtime)),
      changed_ns(nanoseconds_of(entry.ctime)),
      size(entry.file_size) {}

void record(const Status& status, git_index_entry& entry) {
  entry.ctime = index_time(status.st_ctim);
  entry.mtime = index_time(status.st_mtim);
  entry.dev = status.st_dev;
  entry.ino = status.st_ino;
  entry.uid = status.st_uid;
  entry.gid = status.st_gid;
  entry.file_size = status.st_size;
}

std::vector<TreeFile> files_of(git_repository& repository, const git_oid& commit) {
  const auto target = acquire<CommitHandle>(surveying, git_commit_lookup, &repository, &commit);
  const auto tree = acquire<TreeHandle>(surveying, git_commit_tree, target.get());
  std::vector<TreeFile> files;
  const auto add = [](const char* folder, const git_tree_entry* entry, void* list) {
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) return 0;
    static_cast<std::vector<TreeFile>*>(list)->push_back({std::string(folder) + git_tree_entry_name(entry),
                                                          *git_tree_entry_id(entry),
                                                          git_tree_entry_filemode(entry)});
    return 0;
  };
  check(git_tree_walk(tree.get(), GIT_TREEWALK_PRE, add, &files), surveying);
  // Some old tools wrote their trees out of order.
  if (!std::ranges::is_sorted(files, {}, &TreeFile::path)) std::ranges::sort(files, {}, &TreeFile::path);
  return files;
}

Survey::Survey(std::span<TreeFile> files, const Descriptor& root) : files_(files), root_(root) {
  const std::size_t spare_cores = std::clamp(std::thread::hardware_concurrency(), 1U, 16U) - 1;
  while (helpers_.size() < std::min(spare_cores, files.size() / files_at_a_time))
    helpers_.emplace_back(&Survey::work, this);
}

void Survey::finish() {
  work();
  helpers_.clear();
}

void Survey::work() {
  for (std::size_t first = 0; (first = next_.fetch_add(files_at_a_time)) < files_.size();)
    look_for(files_.subspan(first, std::min(files_at_a_time, files_.size() - first)), root_);
}

}  // namespace culprit::git

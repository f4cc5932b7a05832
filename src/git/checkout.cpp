// Private checkouts. Each is a small repository of its own that borrows the store's objects.

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "git/repository.hpp"
#include "git/store.hpp"
#include "git/submodules.hpp"

namespace culprit::git {

namespace fs = std::filesystem;

namespace {

// What a checkout needs of the store, taken under the store's lock so that the slow part runs without it.
struct Source {
  std::string lenders;
  std::string packed_tags;
  std::string boundary;
};

Source prepare(Store& store, const std::string& commit) {
  const auto lock = store.lock();
  std::ignore = store.tree_with_files(commit);
  Source source{.lenders = store.lenders()};
  for (const auto& [name, id] : store.tags()) source.packed_tags += fmt::format("{} {}\n", hex(id), name);
  for (const auto& hash : store.boundary()) source.boundary += hash + "\n";
  return source;
}

std::map<std::string, git_oid> submodules_in(git_index& index) {
  std::map<std::string, git_oid> links;
  for (std::size_t i = 0; i < git_index_entrycount(&index); ++i) {
    const auto* entry = git_index_get_byindex(&index, i);
    if (entry->mode == GIT_FILEMODE_COMMIT) links.emplace(entry->path, entry->id);
  }
  return links;
}

// libgit2 would leave their files behind.
void remove_dropped_submodules(git_index& index, const git_tree& tree, const fs::path& folder) {
  for (const auto& [path, id] : submodules_in(index)) {
    const auto entry = try_acquire<EntryHandle>(git_tree_entry_bypath, &tree, path.c_str());
    if (!entry || git_tree_entry_type(entry.get()) != GIT_OBJECT_COMMIT) remove_folder(folder / path);
  }
}

// libgit2's own cleaning spares repositories that a build cloned, such as those of CMake's FetchContent.
void remove_untracked(git_index& index, const fs::path& root, const std::string& prefix = {}) {
  const std::vector<fs::directory_entry> entries(fs::directory_iterator(root / prefix), {});
  for (const auto& entry : entries) {
    const auto path = prefix + entry.path().filename().string();
    if (path == ".git" || git_index_get_bypath(&index, path.c_str(), 0)) continue;
    if (git_index_find_prefix(nullptr, &index, (path + '/').c_str()) == 0) {
      remove_untracked(index, root, path + '/');
    } else {
      remove_folder(entry.path());
    }
  }
}

bool uses_lfs(git_index& index, const fs::path& folder) {
  for (std::size_t i = 0; i < git_index_entrycount(&index); ++i) {
    const std::string_view path = git_index_get_byindex(&index, i)->path;
    if (!path.ends_with(".gitattributes") || !is_regular_file(folder / path)) continue;
    const auto attributes = read_file(folder / path);
    for (const auto line : split_lines(attributes)) {
      if (!line.starts_with('#') && line.find("filter=lfs") != std::string_view::npos) return true;
    }
  }
  return false;
}

// git-lfs looks beside the borrowed objects before it downloads anything.
void pull_lfs_files(Store& store, git_repository& checkout, const std::string& commit) {
  if (!process::find_program("git-lfs")) {
    throw Error(short_hash(commit) + " keeps files in Git LFS, and git-lfs is not on the PATH",
                "apt install git-lfs");
  }
  const auto config = acquire<ConfigHandle>("set up Git LFS", git_repository_config, &checkout);
  for (const auto& [name, value] : Settings{{"filter.lfs.clean", "git-lfs clean -- %f"},
                                            {"filter.lfs.smudge", "git-lfs smudge -- %f"},
                                            {"filter.lfs.process", "git-lfs filter-process"},
                                            {"lfs.storage", store.folder() / "lfs"}}) {
    check(git_config_set_string(config.get(), name.c_str(), value.c_str()), "set up Git LFS");
  }
  const auto lock = store.lock();
  const auto result =
      run_git(git_repository_workdir(&checkout), {"lfs", "pull", "origin"}, store.remote().settings());
  if (!result.ok()) {
    throw Error(
        fmt::format("cannot fetch the Git LFS files of {}: {}", short_hash(commit), complaint(result)),
        fmt::format("run in your clone: git lfs fetch {} {}", store.remote().name(), commit));
  }
}

void check_out_all(Store& store, const std::string& commit, const fs::path& folder, Untracked untracked);

// A submodule that the user never cloned may be one that the build does not need, so it may stay empty.
bool obtain(Store& parent, Store& submodule, const std::string& path, const git_oid& commit) {
  const auto lock = submodule.lock();
  try {
    submodule.remote().fetch_commit(commit);
    return true;
  } catch (const Error& error) {
    if (submodule.clone()) throw Error(fmt::format("submodule {}: {}", path, error.what()), error.hint());
    parent.warn(fmt::format("The submodule {} is left empty: {}", path, error.what()));
    return false;
  }
}

void check_out_submodules(Store& store, const std::string& commit, git_index& index, const fs::path& folder,
                          Untracked untracked) {
  for (const auto& [path, id] : submodules_in(index)) {
    const auto submodule = find_submodule(store, commit, path);
    if (submodule.store && submodule.is_wanted && obtain(store, *submodule.store, path, id)) {
      check_out_all(*submodule.store, hex(id), folder / path, untracked);
    } else {
      remove_folder(folder / path);
      make_folders(folder / path);
    }
  }
}

void check_out_all(Store& store, const std::string& commit, const fs::path& folder, Untracked untracked) {
  const auto source = prepare(store, commit);
  const auto action = fmt::format("check out {} in {}", short_hash(commit), folder.string());
  const auto git_folder = folder / ".git";
  for (const char* stale : {"index.lock", "HEAD.lock", "config.lock", "shallow"})
    remove_folder(git_folder / stale);

  const auto checkout = open_private(folder, false, source.lenders);
  const auto id = id_of(commit);
  const auto target = acquire<CommitHandle>(action, git_commit_lookup, checkout.get(), &id);
  const auto tree = acquire<TreeHandle>(action, git_commit_tree, target.get());
  const auto index = acquire<IndexHandle>(action, git_repository_index, checkout.get());
  remove_dropped_submodules(*index, *tree, folder);

  git_checkout_options options;
  check(git_checkout_options_init(&options, GIT_CHECKOUT_OPTIONS_VERSION), action);
  options.checkout_strategy = GIT_CHECKOUT_FORCE;
  check(git_checkout_tree(checkout.get(), reinterpret_cast<const git_object*>(tree.get()), &options), action);
  write_file(git_folder / "HEAD", commit + "\n");
  write_file(git_folder / "packed-refs", source.packed_tags);
  if (!source.boundary.empty()) write_file(git_folder / "shallow", source.boundary);

  if (untracked == Untracked::remove) remove_untracked(*index, folder);
  if (uses_lfs(*index, folder)) pull_lfs_files(store, *checkout, commit);
  check_out_submodules(store, commit, *index, folder, untracked);
}

}  // namespace

void Repository::check_out(const std::string& commit, const fs::path& folder, Untracked untracked) const {
  check_out_all(*store_, commit, fs::absolute(folder), untracked);
}

}  // namespace culprit::git

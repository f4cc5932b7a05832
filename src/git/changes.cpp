// What differs between two commits, and undoing it.

#include <fmt/core.h>

#include "base/text.hpp"
#include "git/diff.hpp"
#include "git/repository.hpp"

namespace culprit::git {

namespace {

// Reads folders only, so a partial clone need not fetch a file for it.
DiffHandle diff_trees(Store& store, std::string from, const std::string& to,
                      const git_diff_options* options = nullptr) {
  if (from.empty()) {
    const auto commit = store.commit(to);
    if (git_commit_parentcount(commit.get()) > 0) from = hex(*git_commit_parent_id(commit.get(), 0));
  }
  const auto before = from.empty() ? TreeHandle() : store.tree_of(from);
  const auto after = store.tree_of(to);
  return acquire<DiffHandle>(comparing, git_diff_tree_to_tree, store.own(), before.get(), after.get(),
                             options);
}

std::vector<std::string> conflicts_in(git_index& index) {
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < git_index_entrycount(&index); ++i) {
    const auto* entry = git_index_get_byindex(&index, i);
    if (git_index_entry_is_conflict(entry) && (paths.empty() || paths.back() != entry->path)) {
      paths.emplace_back(entry->path);
    }
  }
  return paths;
}

}  // namespace

DiffHandle diff_files(Store& store, const std::string& from, const std::string& to,
                      const git_diff_options* how) {
  auto diff = diff_trees(store, from, to, how);
  std::vector<git_oid> blobs;
  for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
    const auto* delta = git_diff_get_delta(diff.get(), i);
    for (const auto& file : {delta->old_file, delta->new_file}) {
      if (!git_oid_is_zero(&file.id) && file.mode != GIT_FILEMODE_COMMIT) blobs.push_back(file.id);
    }
  }
  store.require(blobs);
  git_diff_find_options options;
  check(git_diff_find_options_init(&options, GIT_DIFF_FIND_OPTIONS_VERSION), comparing);
  options.flags = GIT_DIFF_FIND_RENAMES;
  check(git_diff_find_similar(diff.get(), &options), comparing);
  return diff;
}

std::vector<ChangedFile> Repository::changed_files(const std::string& from, const std::string& to) const {
  const auto lock = store_->lock();
  const auto diff = diff_files(*store_, from, to);
  std::vector<ChangedFile> files;
  for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
    const auto patch = acquire<PatchHandle>(comparing, git_patch_from_diff, diff.get(), i);
    std::size_t added = 0;
    std::size_t removed = 0;
    if (patch) check(git_patch_line_stats(nullptr, &added, &removed, patch.get()), comparing);
    const auto* delta = git_diff_get_delta(diff.get(), i);
    files.push_back(
        {delta->new_file.path, static_cast<long>(added), static_cast<long>(removed), delta->old_file.path});
  }
  return files;
}

std::vector<ChangedLine> Repository::changed_lines(const std::string& from, const std::string& to) const {
  struct Found {
    std::vector<ChangedLine> lines;
    long next = 0;  // the new file's next line
  } found;
  const auto add = [](const git_diff_delta* delta, const git_diff_hunk* hunk, const git_diff_line* line,
                      void* payload) {
    auto& [lines, next] = *static_cast<Found*>(payload);
    const bool added = line->origin == GIT_DIFF_LINE_ADDITION;
    if (line->origin == GIT_DIFF_LINE_HUNK_HDR) next = hunk->new_start;
    if (added || line->origin == GIT_DIFF_LINE_DELETION)
      lines.push_back({delta->new_file.path, added, next, {line->content, line->content_len}});
    if (added || line->origin == GIT_DIFF_LINE_CONTEXT) ++next;
    return 0;
  };
  const auto lock = store_->lock();
  check(git_diff_print(diff_files(*store_, from, to).get(), GIT_DIFF_FORMAT_PATCH, add, &found), comparing);
  return std::move(found.lines);
}

std::string Repository::patch(const std::string& from, const std::string& to) const {
  const auto lock = store_->lock();
  Buffer text;
  check(git_diff_to_buf(text.get(), diff_files(*store_, from, to).get(), GIT_DIFF_FORMAT_PATCH), comparing);
  return text.text();
}

std::string Repository::patch_to_apply(const std::string& from, const std::string& to,
                                       const std::string& folder) const {
  const auto lock = store_->lock();
  const auto old_prefix = "a/" + folder, new_prefix = "b/" + folder;
  const auto diff_with = [&](std::uint32_t flags) {
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_SHOW_BINARY | flags;
    options.id_abbrev = GIT_OID_HEXSZ;  // git applies a binary patch only with whole hashes
    options.old_prefix = old_prefix.c_str();
    options.new_prefix = new_prefix.c_str();
    auto diff = diff_files(*store_, from, to, &options);
    // A rename's own lines would lack the folder.
    return folder.empty() ? std::move(diff) : diff_trees(*store_, from, to, &options);
  };
  const auto text_of = [](const DiffHandle& diff, std::size_t file) {
    Buffer text;
    check(git_patch_to_buf(text.get(),
                           acquire<PatchHandle>(comparing, git_patch_from_diff, diff.get(), file).get()),
          comparing);
    return text.text();
  };
  const auto plain = diff_with(0), binary = diff_with(GIT_DIFF_FORCE_BINARY);
  std::string patch;
  for (std::size_t file = 0; file < git_diff_num_deltas(plain.get()); ++file) {
    const auto text = text_of(plain, file);
    patch += is_utf8(text) ? text : text_of(binary, file);
  }
  return patch;
}

std::vector<SubmoduleMove> Repository::moved_submodules(const std::string& from,
                                                        const std::string& to) const {
  const auto lock = store_->lock();
  const auto diff = diff_trees(*store_, from, to);
  std::vector<SubmoduleMove> moves;
  for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
    const auto* delta = git_diff_get_delta(diff.get(), i);
    if (delta->old_file.mode == GIT_FILEMODE_COMMIT && delta->new_file.mode == GIT_FILEMODE_COMMIT) {
      moves.push_back({delta->new_file.path, hex(delta->old_file.id), hex(delta->new_file.id)});
    }
  }
  return moves;
}

Revert Repository::revert(const std::string& commit, const std::string& onto) const {
  const auto lock = store_->lock();
  const auto undone = store_->commit(commit);
  const unsigned parents = git_commit_parentcount(undone.get());
  // The merge reads any file that changed on either side, to find renames.
  std::ignore = diff_files(*store_, "", commit);
  std::ignore = diff_files(*store_, commit, onto);

  const auto action = "revert " + short_hash(commit);
  const auto index = acquire<IndexHandle>(action, git_revert_commit, store_->own(), undone.get(),
                                          store_->commit(onto).get(), parents > 1 ? 1U : 0U, nullptr);
  if (git_index_has_conflicts(index.get())) return {std::nullopt, conflicts_in(*index)};
  git_oid tree;
  check(git_index_write_tree_to(&tree, index.get(), store_->own()), action);
  return {store_->make_commit(onto, tree, "Revert " + short_hash(commit)), {}};
}

}  // namespace culprit::git

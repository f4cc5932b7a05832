// A diff as hunks, and commits that have only some of them.

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "git/diff.hpp"
#include "git/repository.hpp"

namespace culprit::git {
namespace {

bool is_plain_file(const git_diff_file& file) {
  return file.mode == GIT_FILEMODE_BLOB || file.mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

Hunk lines_hunk(git_patch& patch, std::size_t index, const git_diff_delta& delta) {
  const git_diff_hunk* header = nullptr;
  std::size_t lines = 0;
  check(git_patch_get_hunk(&header, &lines, &patch, index), comparing);
  // A side without lines names the one before the gap.
  Hunk hunk{.path = delta.new_file.path,
            .old_path = delta.old_file.path,
            .line = header->new_start + (header->new_lines == 0 ? 1 : 0),
            .old_line = header->old_start + (header->old_lines == 0 ? 1 : 0)};
  for (std::size_t i = 0; i < lines; ++i) {
    const git_diff_line* line = nullptr;
    check(git_patch_get_line_in_hunk(&line, &patch, index, i), comparing);
    if (line->origin == GIT_DIFF_LINE_ADDITION) hunk.added.append(line->content, line->content_len);
    if (line->origin == GIT_DIFF_LINE_DELETION) hunk.removed.append(line->content, line->content_len);
  }
  return hunk;
}

void add_hunks_of(git_diff& diff, std::size_t index, std::vector<Hunk>& hunks) {
  const auto patch = acquire<PatchHandle>(comparing, git_patch_from_diff, &diff, index);
  const auto& delta = *git_diff_get_delta(&diff, index);
  const auto &before = delta.old_file, &after = delta.new_file;
  const std::size_t count = patch ? git_patch_num_hunks(patch.get()) : 0;
  const bool is_binary = count == 0 && !git_oid_equal(&before.id, &after.id);
  if (!is_plain_file(before) || !is_plain_file(after) || is_binary) {
    auto& hunk = hunks.emplace_back(count == 1 ? lines_hunk(*patch, 0, delta)
                                               : Hunk{.path = after.path, .old_path = before.path});
    hunk.kind = Hunk::Kind::file;
    if (!is_plain_file(after)) hunk.line = 0;
    return;
  }
  if (before.mode != after.mode || std::string_view(before.path) != after.path)
    hunks.push_back({Hunk::Kind::naming, after.path, before.path});
  for (std::size_t i = 0; i < count; ++i) hunks.push_back(lines_hunk(*patch, i, delta));
}

std::string with_lines(std::string_view text, const std::vector<const Hunk*>& hunks) {
  std::string result;
  long line = 1;
  for (const Hunk* hunk : hunks) {
    if (hunk->kind != Hunk::Kind::lines) continue;
    for (; line < hunk->old_line && !text.empty(); ++line) {
      const auto length = std::min(text.find('\n'), text.size() - 1) + 1;
      result += text.substr(0, length);
      text.remove_prefix(length);
    }
    result += hunk->added;
    text.remove_prefix(std::min(hunk->removed.size(), text.size()));
    line += std::ranges::count(hunk->removed, '\n');
  }
  return result.append(text);
}

// Whether they replace none of the same lines, and do not both add some at one place.
bool are_apart(const Hunk& one, const Hunk& other) {
  const auto ends_before = [](const Hunk& first, const Hunk& second) {
    return first.old_line < second.old_line &&
           first.old_line + std::ssize(split_lines(first.removed)) <= second.old_line;
  };
  if (one.old_path != other.old_path || other.kind == Hunk::Kind::naming) return true;
  return other.kind == Hunk::Kind::lines && (ends_before(one, other) || ends_before(other, one));
}

// The hunks of two changes to one commit as one change, if ours are all of lines and apart from theirs.
std::optional<std::vector<Hunk>> merged(std::vector<Hunk> ours, const std::vector<Hunk>& theirs) {
  for (auto& hunk : ours) {
    const auto is_apart = [&](const Hunk& other) { return are_apart(hunk, other); };
    if (hunk.kind != Hunk::Kind::lines || !std::ranges::all_of(theirs, is_apart)) return {};
    if (const auto moved = std::ranges::find(theirs, hunk.old_path, &Hunk::old_path); moved != theirs.end())
      hunk.path = moved->path;
  }
  append(ours, theirs);
  std::ranges::stable_sort(ours, {}, &Hunk::old_line);
  return ours;
}

}  // namespace

std::vector<Hunk> Repository::hunks(const std::string& from, const std::string& to) const {
  const auto lock = store_->lock();
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  options.flags = GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_INDENT_HEURISTIC;
  const auto diff = diff_files(*store_, from, to, &options);
  std::vector<Hunk> hunks;
  for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) add_hunks_of(*diff, i, hunks);
  return hunks;
}

std::string Repository::with_hunks(const std::string& from, const std::string& to,
                                   const std::vector<const Hunk*>& some) const {
  constexpr auto action = "apply some hunks";
  const auto lock = store_->lock();
  std::map<std::pair<std::string, std::string>, std::vector<const Hunk*>> by_file;
  for (const Hunk* hunk : some) by_file[{hunk->old_path, hunk->path}].push_back(hunk);
  // An index, unlike a list of updates, lets a file take the place of a folder.
  const auto index = acquire<IndexHandle>(action, git_index_new);
  check(git_index_read_tree(index.get(), store_->whole_tree(from, GIT_OBJECT_TREE).get()), action);
  for (const auto& [paths, hunks] : by_file) {
    const auto before = store_->entry(from, paths.first), after = store_->entry(to, paths.second);
    const bool is_as_after = hunks.front()->kind != Hunk::Kind::lines;
    git_index_remove(index.get(), paths.first.c_str(), 0);  // An added file is not there.
    if (!after || git_tree_entry_type(after.get()) == GIT_OBJECT_TREE) continue;
    git_index_entry entry{.mode = git_tree_entry_filemode((is_as_after ? after : before).get()),
                          .id = *git_tree_entry_id(after.get()),
                          .path = (is_as_after ? paths.second : paths.first).c_str()};
    if (hunks.front()->kind != Hunk::Kind::file) {
      const auto text = with_lines(store_->blob(*git_tree_entry_id(before.get())), hunks);
      check(git_blob_create_from_buffer(&entry.id, store_->own(), text.data(), text.size()), action);
    }
    check(git_index_add(index.get(), &entry), action);
  }
  git_oid tree;
  check(git_index_write_tree_to(&tree, index.get(), store_->own()), action);
  return store_->make_commit(from, tree, "Some hunks");
}

Revert Repository::take_back(const std::string& from, const std::string& to, const std::string& onto) const {
  const auto lock = store_->lock();
  auto undone =
      revert(store_->make_commit(from, *git_commit_tree_id(store_->commit(to).get()), "Some hunks"), onto);
  if (undone.commit) return undone;
  // Git holds changes to neighbouring lines to be a conflict, and those are the very lines that later work
  // tunes.
  const auto both = merged(hunks(to, from), hunks(to, onto));
  if (!both) return undone;
  std::vector<const Hunk*> all;
  for (const auto& hunk : *both) all.push_back(&hunk);
  const auto commit = store_->commit(with_hunks(to, onto, all));
  return {store_->make_commit(onto, *git_commit_tree_id(commit.get()), "Take back some hunks"), {}};
}

}  // namespace culprit::git

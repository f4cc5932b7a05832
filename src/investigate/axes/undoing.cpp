#include "investigate/axes/undoing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/text.hpp"
#include "formats/words.hpp"

namespace culprit::investigate {
namespace {

// These bound the reading of a huge commit, and of a file that every commit touches.
constexpr std::size_t most_files_followed = 100;
constexpr std::size_t most_patches_read = 500;

using LineSet = std::set<std::string>;

// Without indentation, blank lines and lines that only moved.
struct FileEdit {
  LineSet added;
  LineSet removed;
};

struct CommitEdit {
  std::string commit;
  std::string subject;
  std::map<std::string, FileEdit> files;  // by path
};

CommitEdit edit_of(const git::Repository& repository, const std::string& commit) {
  std::map<std::string, std::map<std::string_view, int>> gains;
  const auto changed = repository.changed_lines("", commit);
  for (const auto& line : changed) gains[line.path][trim(line.text)] += line.added ? 1 : -1;
  CommitEdit edit{commit, repository.commit(commit).subject};
  for (const auto& [name, lines] : gains) {
    for (const auto& [text, gain] : lines) {
      if (gain != 0 && !text.empty())
        (gain > 0 ? edit.files[name].added : edit.files[name].removed).emplace(text);
    }
  }
  return edit;
}

bool mostly_among(const LineSet& lines, const LineSet& others) {
  return 2 * std::ranges::count_if(lines, [&](const auto& line) { return others.contains(line); }) >
         std::ssize(lines);
}

bool takes_out(const FileEdit& later, const FileEdit& earlier) {
  return mostly_among(earlier.added, later.removed);
}
bool puts_back(const FileEdit& later, const FileEdit& earlier) {
  return mostly_among(earlier.removed, later.added);
}

// Rewriting lines that were only added is no undoing.
bool reverses_edit(const FileEdit& later, const FileEdit& earlier) {
  if (earlier.removed.empty())
    return takes_out(later, earlier) && 2 * later.added.size() < earlier.added.size();
  return puts_back(later, earlier) && (earlier.added.empty() || takes_out(later, earlier));
}

// Whether `holds` of their edits, in some file that both change.
bool in_a_shared_file(const CommitEdit& later, const CommitEdit& earlier, const auto& holds) {
  return std::ranges::any_of(earlier.files, [&](const auto& file) {
    const auto same = later.files.find(file.first);
    return same != later.files.end() && holds(same->second, file.second, file.first);
  });
}

bool speaks_of_reverting(const std::string& subject) {
  return formats::contains_in_any_case(subject, "revert");
}

bool names_as_reverted(const CommitEdit& later, const CommitEdit& earlier) {
  return speaks_of_reverting(later.subject) &&
         (formats::contains(later.subject, '"' + earlier.subject + '"') ||
          formats::contains(later.subject, short_hash(earlier.commit)));
}

// Where the lines come back in one of `rest`, it does not matter what took their place.
bool looks_like_undoing(const CommitEdit& later, const CommitEdit& earlier,
                        std::span<const CommitEdit> rest) {
  const auto undone = [&](const FileEdit& second, const FileEdit& first, const std::string& file) {
    const auto lands_again = [&](const CommitEdit& third) {
      return third.files.contains(file) && mostly_among(first.added, third.files.at(file).added);
    };
    return reverses_edit(second, first) ||
           (takes_out(second, first) && std::ranges::any_of(rest, lands_again));
  };
  return names_as_reverted(later, earlier) || in_a_shared_file(later, earlier, undone);
}

// The commits by which `since` grew into `head`: the rest of its own branch, then the main line. Any other
// branch counts where it is merged, for until then the main line does not have what it did.
std::vector<git::Node> line_of_descent(const git::Repository& repository, const std::string& since,
                                       const std::string& head) {
  const auto trunk = repository.range(since, head, git::Follow::first_parent);
  const auto merge = std::ranges::partition_point(
      trunk, [&](const git::Node& node) { return !repository.is_ancestor(since, node.hash); });
  if (merge == trunk.end()) return {};
  std::vector<git::Node> line;
  std::set<std::string> descendants{since};
  for (auto& node : repository.range(since, merge->hash)) {
    if (node.hash != merge->hash && (node.parents.empty() || !descendants.contains(node.parents.front())))
      continue;
    descendants.insert(node.hash);
    line.push_back(std::move(node));
  }
  line.insert(line.end(), merge + 1, trunk.end());
  return line;
}

// Of those of `nodes` that touch the files of `commit`, or say that they revert something.
std::vector<CommitEdit> related_edits(const git::Repository& repository, const std::string& commit,
                                      std::vector<git::Node> nodes) {
  std::erase_if(nodes, [](const git::Node& node) { return node.parents.empty(); });
  std::vector<std::string> paths, commits;
  for (const auto& file : repository.changed_files("", commit)) {
    if (paths.size() < most_files_followed) paths.push_back(":(literal)" + file.path);
  }
  for (const auto& node : nodes) commits.insert(commits.end(), {node.parents.front(), node.hash});
  const auto content = repository.content_hashes(commits, paths);
  std::vector<CommitEdit> edits;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const bool touches = content[2 * i] != content[2 * i + 1] && edits.size() < most_patches_read;
    if (touches || speaks_of_reverting(repository.commit(nodes[i].hash).subject))
      edits.push_back(edit_of(repository, nodes[i].hash));
  }
  return edits;
}

}  // namespace

std::vector<std::string> undoings_of(const git::Repository& repository, const std::string& commit,
                                     const std::string& since, const std::string& head) {
  const auto landing = edit_of(repository, commit);
  const auto edits = related_edits(repository, commit, line_of_descent(repository, since, head));
  std::vector<std::string> undoings;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    if (looks_like_undoing(edits[i], landing, std::span(edits).subspan(i + 1)))
      undoings.push_back(edits[i].commit);
  }
  return undoings;
}

std::vector<UndoneLanding> earlier_landings(const git::Repository& repository, const std::string& commit,
                                            const std::string& since) {
  auto nodes = repository.range(since, commit, git::Follow::first_parent);
  std::ranges::reverse(nodes);
  const auto edits = related_edits(repository, commit, std::move(nodes));  // newest first

  std::vector<UndoneLanding> found;
  if (edits.empty() || edits.front().commit != commit) return found;
  for (auto again = edits.begin(), undoing = again + 1; undoing != edits.end(); ++undoing) {
    const auto redone = [&](const FileEdit& second, const FileEdit& first, const std::string& file) {
      const auto third = again->files.find(file);
      return reverses_edit(second, first) && third != again->files.end() &&
             (takes_out(third->second, second) || puts_back(third->second, second));
    };
    const auto landing = std::find_if(undoing + 1, edits.end(), [&](const CommitEdit& first) {
      return in_a_shared_file(*undoing, first, redone) ||
             (names_as_reverted(*undoing, first) && formats::contains(again->subject, first.subject));
    });
    if (landing == edits.end()) continue;
    found.insert(found.begin(), {landing->commit, undoing->commit});
    again = undoing = landing;
  }
  return found;
}

}  // namespace culprit::investigate

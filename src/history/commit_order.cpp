// git's "corrected commit date": a commit's place is its time, or just after a parent's place if that is
// later.
#include "history/commit_order.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "db/commits.hpp"

namespace culprit::history {
namespace {

// The walk gives up on finding a later date after this many earlier ones. The whole of a large history
// would take seconds.
constexpr int patience = 1000;

struct Ancestor {
  db::Place place;
  std::vector<std::string> parents;  // those that have yet to count towards its place
};
using Ancestors = std::unordered_map<std::string, Ancestor>;

Ancestors read_ancestors(const db::Database& database, const git::Repository& repository,
                         const std::vector<db::Commit>& commits, const std::set<std::string>& placed) {
  std::deque<std::string> open;
  auto earliest = db::Place::max();
  for (const auto& commit : commits) {
    open.push_back(commit.hash);
    earliest = std::min(earliest, db::place_of(commit));
  }
  Ancestors ancestors;
  for (int earlier = 0; !open.empty(); open.pop_front()) {
    const auto& hash = open.front();
    if (ancestors.contains(hash) || !repository.contains(hash)) continue;
    auto commit = repository.commit(hash);
    // A stored depth hands on what an earlier walk saw, however far back that lies by now.
    const auto depth = db::find_commit(database, hash).value_or(db::Commit{}).depth;
    const auto place = db::place_of({.time = commit.time, .depth = depth});
    if (placed.contains(hash)) commit.parents.clear();
    ancestors[hash] = {place, commit.parents};
    earlier = place < earliest ? earlier + 1 : 0;
    if (earlier < patience) open.insert(open.end(), commit.parents.begin(), commit.parents.end());
  }
  return ancestors;
}

// Without recursion, as a history may be deeper than the stack.
db::Place settle(Ancestors& ancestors, Ancestor& commit) {
  for (std::vector path{&commit}; !path.empty();) {
    auto& [place, parents] = *path.back();
    if (parents.empty()) {
      path.pop_back();
    } else if (const auto parent = ancestors.find(parents.back()); parent == ancestors.end()) {
      parents.pop_back();
    } else if (parent->second.parents.empty()) {
      place = std::max(place, parent->second.place + db::Place::duration(1));
      parents.pop_back();
    } else {
      path.push_back(&parent->second);
    }
  }
  return commit.place;
}

}  // namespace

std::vector<db::Commit> place_commits(const db::Database& database, const git::Repository& repository,
                                      const std::vector<std::string>& hashes,
                                      const std::set<std::string>& placed) {
  std::vector<db::Commit> commits;
  for (const auto& hash : hashes) {
    const auto found = repository.commit(hash);
    commits.push_back({hash, found.subject, found.author, found.time});
  }
  auto ancestors = read_ancestors(database, repository, commits, placed);
  for (auto& commit : commits)
    commit.depth = (settle(ancestors, ancestors.at(commit.hash)) - db::place_of(commit)).count();
  return commits;
}

}  // namespace culprit::history

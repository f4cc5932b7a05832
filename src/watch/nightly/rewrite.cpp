#include "watch/nightly/rewrite.hpp"

#include <algorithm>

namespace culprit::watch {
namespace {

// Among more commits than this, only those of the same subject are worth a diff.
constexpr std::size_t most_diffs = 200;

// A patch without its line numbers and context, which a rebase changes.
std::string changed_lines(const git::Repository& repository, const std::string& commit) {
  std::string lines;
  for (const auto& line : repository.changed_lines("", commit))
    lines += line.path + (line.added ? "\n+" : "\n-") + line.text;
  return lines;
}

}  // namespace

std::optional<Rewrite> Rewrite::between(const git::Repository& repository, const std::string& from,
                                        const std::string& to) {
  if (from.empty()) return {};
  Rewrite rewrite(repository);
  rewrite.fork_ = repository.merge_base(from, to);
  if (rewrite.fork_ == from) return {};
  for (const auto& node : repository.range(rewrite.fork_.value_or(""), from))
    rewrite.dropped_.push_back(node.hash);
  for (const auto& node : repository.range(rewrite.fork_.value_or(""), to))
    rewrite.added_.push_back(node.hash);
  return rewrite;
}

std::optional<std::string> Rewrite::twin_of(const std::string& commit) const {
  const bool was_dropped = std::ranges::count(dropped_, commit) > 0;
  if (!was_dropped && std::ranges::count(added_, commit) == 0) return {};
  const auto lines = changed_lines(repository_, commit);
  if (lines.empty()) return {};

  auto candidates = was_dropped ? added_ : dropped_;
  const auto subject = repository_.commit(commit).subject;
  const auto renamed = std::ranges::stable_partition(
      candidates, [&](const auto& other) { return repository_.commit(other).subject == subject; });
  if (candidates.size() > most_diffs) candidates.erase(renamed.begin(), renamed.end());
  const auto twin = std::ranges::find_if(
      candidates, [&](const auto& other) { return changed_lines(repository_, other) == lines; });
  return twin != candidates.end() ? std::optional(*twin) : std::nullopt;
}

}  // namespace culprit::watch

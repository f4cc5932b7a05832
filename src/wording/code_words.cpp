// The phrases of words.hpp that are about kernels, functions and lines.
#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "base/text.hpp"
#include "wording/words.hpp"

namespace culprit {

std::string hunk_label(const Hunk& hunk) {
  if (hunk.line == 0) return hunk.file;
  return hunk.lines > 1 ? fmt::format("{}:{}-{}", hunk.file, hunk.line, hunk.line + hunk.lines - 1)
                        : fmt::format("{}:{}", hunk.file, hunk.line);
}

std::string share_text(double share, const std::optional<std::array<double, 2>>& interval) {
  const auto percent = [](double part) { return std::lround(100 * part); };
  // Noise can put the estimate far above the whole, and its upper bound anywhere.
  if (interval && (*interval)[0] <= 1 && (share > 1.1 || (*interval)[1] > 1.5))
    return fmt::format("{} of the slowdown (at least {}%)",
                       share > 1 ? "about all" : fmt::format("{}%", percent(share)), percent((*interval)[0]));
  // Other lines, or other commits, may make up for a part of what these lose.
  if (interval && share > 1.1)
    return fmt::format("more than the whole slowdown ({}%, {} to {})", percent(share),
                       percent((*interval)[0]), percent((*interval)[1]));
  const bool has_range = interval && (*interval)[0] != (*interval)[1];
  return fmt::format(
      "{}% of the slowdown{}", percent(share),
      has_range ? fmt::format(" ({} to {})", percent((*interval)[0]), percent((*interval)[1])) : "");
}

std::string slow_code_text(const Hints& hints) {
  constexpr std::size_t widest_name = 60;
  std::vector<std::string> places;
  for (const auto& [kind, name, file] : hints.code)
    places.push_back(
        fmt::format("the {} {}{}", kind, shorten(name, widest_name), file.empty() ? "" : " (" + file + ")"));
  return "The change shows in " + listing(places) + ".";
}

std::string headline(const IsolateResult& result) {
  const auto before = revision_label(result.before), after = revision_label(result.after);
  if (result.outcome == Outcome::no_change)
    return fmt::format("No change: {} performs like {}", after, before);
  if (!result.isolation)
    return fmt::format("Not sure: no change from {} to {} could be isolated", before, after);
  std::vector<std::string> places;
  for (const auto& hunk : result.isolation->hunks) {
    if (!hunk.needed) places.push_back(hunk_label(hunk));
  }
  const auto effect = effect_text(result.cases.front());
  if (result.outcome == Outcome::found) return fmt::format("Found: {} made {}", listing(places, 3), effect);
  return fmt::format("Narrowed: some of {} made {}", count_of(std::ssize(result.isolation->hunks), "hunk"),
                     effect);
}

std::string headline(const KernelList& result) {
  return fmt::format("{} has {}", revision_label(result.revision),
                     count_of(std::ssize(result.kernels), "kernel"));
}

std::string headline(const KernelComparison& result) {
  const auto count = [&](KernelStatus status) {
    return std::ranges::count(result.kernels, status, &KernelChange::status);
  };
  std::vector<std::string> parts;
  for (const auto& [status, verb] : {std::pair{KernelStatus::changed, "changes "},
                                     {KernelStatus::added, "adds "},
                                     {KernelStatus::removed, "removes "}}) {
    if (count(status) > 0) parts.push_back(verb + count_of(count(status), "kernel"));
  }
  if (parts.empty()) parts = {"changes none of " + count_of(std::ssize(result.kernels), "kernel")};
  return fmt::format("Against {}, {} {}", revision_label(result.before), revision_label(result.after),
                     listing(parts));
}

std::string headline(const KernelHistory& result) {
  std::set<std::string> commits;
  for (const auto& change : result.changes) commits.insert(change.commit);
  return fmt::format("The machine code changed in {} of {}",
                     commits.empty() ? "none" : std::to_string(commits.size()),
                     count_of(result.commits, "commit"));
}

}  // namespace culprit

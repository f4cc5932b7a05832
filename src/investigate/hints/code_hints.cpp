#include "investigate/hints/code_hints.hpp"

#include <algorithm>
#include <cmath>

#include "investigate/hints/touches.hpp"
#include "investigate/profiled_runs.hpp"

namespace culprit::investigate {
namespace {

// This much of the probability stays with all nodes alike, so hints that mislead cost about log2(10), or 3
// builds.
constexpr double chance_anywhere = 0.1;

// Each costs two runs or more, and one commit often moves many cases by way of the same code.
constexpr std::size_t most_cases_looked_at = 2;

// Profiling may go on for a quarter of the time that it could save, and always for this long.
constexpr Seconds always_worth{2};

}  // namespace

bool may_get_hints(const engine::Workspace& workspace, const engine::Range& range) {
  if (!workspace.config.hints || range.revisions.size() < 3 || range.revisions.size() > most_commits_to_read)
    return false;
  return has_source_to_follow(workspace.repository, range.revisions.back().commit);
}

CodeHints::CodeHints(Investigation investigation, const engine::Range& range, Caveats& caveats)
    : investigation_(std::move(investigation)), range_(range), caveats_(caveats) {}

std::optional<engine::Advice> CodeHints::advise(const engine::Outlook& outlook) {
  try {
    bool has_news = !std::exchange(has_looked_, true);
    if (has_news) {
      look_at_ends(outlook);
    } else {
      for (auto& code : followed_) has_news = code.probe(outlook) || has_news;
    }
    if (has_news && !followed_.empty()) return advice();
  } catch (const Error& error) {
    investigation_.job.checkpoint();  // A cancelled job ends here.
    caveats_.emplace_back(Caveat::no_hints, error.what());
    followed_.clear();
  }
  return {};
}

void CodeHints::look_at_ends(const engine::Outlook& outlook) {
  auto& workspace = investigation_.workspace;
  const auto &good = range_.revisions[range_.graph.good], &bad = range_.revisions.back();
  const auto built = [&](const Revision& end) {
    return investigation_.job.runner().rebuilt("hints", {end, lab::clean_copy(workspace.config)});
  };
  const Seconds build = built(bad).time_to_make();
  const double halvings = std::log2(static_cast<double>(outlook.suspects.size()));
  // At best they leave one or two builds. A traced run takes longer than another, and there are two.
  const Seconds at_stake = (halvings - 1) * (build + outlook.judge);
  std::size_t cases = 0;
  for (const auto& change : outlook.leads) {
    if (!(at_stake > 3 * outlook.run * (cases + 1)) || cases++ == most_cases_looked_at ||
        workspace.out_of_budget())
      return;
    const auto slow_code =
        find_slow_code(investigation_, good, bad, change, std::max(at_stake / 4, always_worth));
    if (slow_code.empty()) continue;
    FollowedCode::Builds builds{.nodes = {range_.graph.bad(), range_.graph.good}, .build = build};
    if ((*change.ratio > 1) == change.higher_is_better) std::ranges::reverse(builds.nodes);
    for (const std::size_t side : {0, 1})
      builds.units[side] = lab::units_of(built(range_.revisions[builds.nodes[side]]));
    for (const auto& code : slow_code) {
      const auto is_it = [&](const FollowedCode& known) { return known.code().name == code.name; };
      if (std::ranges::none_of(followed_, is_it))
        followed_.emplace_back(investigation_, range_, builds, code);
    }
  }
}

engine::Advice CodeHints::advice() const {
  double shares = 0;
  for (const auto& code : followed_) shares += code.code().share;
  const auto nodes = static_cast<double>(range_.graph.bad() - range_.graph.good);
  engine::Advice advice{std::vector<double>(range_.revisions.size(), 1)};
  for (const auto& code : followed_) {
    advice.code.push_back(code.described());
    const auto chances = code.chances();
    for (std::size_t node = 0; node < chances.size(); ++node)
      advice.factors[node] += code.code().share / shares * chances[node] * nodes / chance_anywhere;
  }
  return advice;
}

binary::Lines CodeHints::lines() const {
  binary::Lines all;
  for (const auto& code : followed_) {
    for (const auto& [file, lines] : code.code().lines) all[file].insert(lines.begin(), lines.end());
  }
  return all;
}

}  // namespace culprit::investigate

#include "investigate/axes/toolchains.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "engine/comparison.hpp"

namespace culprit::investigate {
namespace {

Revision built_with(const Revision& revision, const std::string& toolchain) {
  return {revision.commit, toolchain, revision.name == revision.toolchain ? toolchain : revision.name};
}

// One commit under each toolchain from `from` to `to`. The machine's own has no place in the list.
engine::Searched search_along_toolchains(const Investigation& investigation, const CommitSearch& ends,
                                         const Revision& code, const std::string& stage,
                                         const std::string& title) {
  const auto& listed = investigation.workspace.config.toolchains;
  const auto &from = ends.good.toolchain, &to = ends.bad.toolchain;
  const auto place = [&](const std::string& name) {
    return std::ranges::find(listed, name, &config::Toolchain::name) - listed.begin();
  };
  std::vector revisions{built_with(code, from)};
  if (!from.empty() && !to.empty()) {
    const int step = place(from) < place(to) ? 1 : -1;
    for (auto at = place(from) + step; at != place(to); at += step)
      revisions.push_back(built_with(code, listed[at].name));
  }
  revisions.push_back(built_with(code, to));
  const auto place_of = [&](const engine::Nodes& nodes) {
    AmongToolchains among;
    for (const auto node : nodes) among.suspects.push_back(revisions[node].toolchain);
    return among;
  };
  return search_along(investigation, {stage, title, engine::Range::chain(revisions), place_of},
                      engine::BrokenEnds::fail_job);
}

engine::Range under(engine::Range commits, const std::string& toolchain) {
  for (auto& revision : commits.revisions) revision = built_with(revision, toolchain);
  return commits;
}

Verdict verdict_on(const CaseChange& change, const Changes& cases) {
  const auto* found = find_case(cases, CaseName::of(change));
  return found != nullptr ? found->verdict : Verdict::unsure;
}

// The two ends, crossed: each change alone, against the good end. One that does not build or run is missing.
struct Crossing {
  Changes changed;  // between the ends
  std::optional<Changes> new_code;
  std::optional<Changes> new_toolchain;

  // Whether neither change alone moves this case.
  [[nodiscard]] bool needs_both(const CaseChange& change) const {
    return new_code && new_toolchain && find_case(changed, CaseName::of(change)) != nullptr &&
           verdict_on(change, *new_code) == Verdict::same &&
           verdict_on(change, *new_toolchain) == Verdict::same;
  }
  [[nodiscard]] bool any_needs_both() const {
    return std::ranges::any_of(changed, [&](const auto& change) { return needs_both(change); });
  }
};

// The confirmed findings decide, so that no axis is blamed on the strength of a comparison alone.
std::optional<Blame> blame_of(const Crossing& crossing, const std::vector<Finding>& findings) {
  if (findings.empty()) return {};
  const auto needs_both = [&](const auto& finding) { return crossing.needs_both(finding.cases.front()); };
  if (std::ranges::all_of(findings, needs_both)) return Blame::together;
  const auto commits =
      std::ranges::count_if(findings, [](const auto& finding) { return !finding.suspects().empty(); });
  if (commits == std::ssize(findings)) return Blame::code;
  return commits == 0 ? Blame::toolchain : Blame::both;
}

void add_leg(engine::Searched& whole, engine::Searched leg) {
  auto& result = whole.result;
  whole.finished = whole.finished && leg.finished;
  const bool lost = leg.result.outcome == Outcome::inconclusive && !moved(leg.result.ends).empty();
  if (lost || result.outcome == Outcome::inconclusive) {
    result.outcome = Outcome::inconclusive;
  } else if (leg.result.outcome == Outcome::narrowed) {
    result.outcome = Outcome::narrowed;
  }
  append(result.findings, std::move(leg.result.findings));
  append(result.unexplained, std::move(leg.result.unexplained));
  append(result.creeps, std::move(leg.result.creeps));
  append_new(result.caveats, leg.result.caveats);
}

// Walks from the good end to the bad one by way of a crossed revision that works, one axis at a time.
void search_legs(const Investigation& investigation, const CommitSearch& ends, const engine::Range& commits,
                 const Crossing& crossing, engine::Searched& whole) {
  const auto &good = ends.good, &bad = ends.bad;
  const auto toolchains_of = [&](const Revision& code, const char* stage) {
    return search_along_toolchains(investigation, ends, code, stage,
                                   "Searching the toolchains, on " + revision_label(built_with(code, "")));
  };
  const auto commits_under = [&](const std::string& toolchain) {
    const auto title =
        "Searching the commits, with " + (toolchain.empty() ? "the machine's own toolchain" : toolchain);
    const auto range = under(commits, toolchain);
    auto leg = search_commits(
        investigation, {"", title, built_with(good, toolchain), built_with(bad, toolchain), ends.scope},
        &range);
    whole.result.measured = leg.result.measured;
    return leg;
  };
  if (!crossing.new_toolchain) {
    add_leg(whole, commits_under(good.toolchain));
    return add_leg(whole, toolchains_of(bad, "toolchains"));
  }
  if (std::ranges::any_of(*crossing.new_toolchain,
                          [](const auto& one) { return one.verdict != Verdict::same; })) {
    add_leg(whole, toolchains_of(good, "toolchains"));
  }
  add_leg(whole, commits_under(bad.toolchain));
  if (!crossing.any_needs_both()) return;
  // Only the new code shows which toolchain takes part.
  auto leg = toolchains_of(bad, "toolchains together");
  std::erase_if(leg.result.findings, [&](const auto& finding) {
    return std::ranges::none_of(finding.cases,
                                [&](const auto& change) { return crossing.needs_both(change); });
  });
  add_leg(whole, std::move(leg));
}

engine::Searched search_both_axes(const Investigation& investigation, const CommitSearch& search,
                                  const engine::Range& commits) {
  auto& workspace = investigation.workspace;
  const auto &good = search.good, &bad = search.bad;
  const auto ends = engine::compare(workspace, investigation.job, {"ends"}, good, bad);
  engine::Searched whole{.result = {.caveats = ends.caveats, .commits = commits.points, .ends = ends.cases},
                         .finished = ends.finished};
  Crossing crossing{moved(ends.cases)};
  if (crossing.changed.empty()) {
    if (ends.finished && ends.verdict == Verdict::same && with_verdict(ends.cases, Verdict::unsure).empty())
      whole.result.outcome = Outcome::no_change;
    return whole;
  }
  workspace.events(Reproduced{crossing.changed});

  const auto cross = [&](const char* stage, const Revision& crossed) -> std::optional<Changes> {
    auto compared =
        engine::compare(workspace, investigation.job,
                        {stage, names_of(crossing.changed), engine::BrokenEnds::give_up}, good, crossed);
    if (!compared.broken) return std::move(compared.cases);
    whole.result.caveats.emplace_back(Caveat::crossing_broken, crossed);
    return {};
  };
  crossing.new_code = cross("new code", built_with(bad, good.toolchain));
  crossing.new_toolchain = cross("new toolchain", built_with(good, bad.toolchain));
  if (!crossing.new_code && !crossing.new_toolchain) return whole;

  whole.result.outcome = Outcome::found;
  search_legs(investigation, search, commits, crossing, whole);
  if (whole.result.findings.empty()) whole.result.outcome = Outcome::inconclusive;
  if (whole.result.outcome != Outcome::inconclusive)
    whole.result.blame = blame_of(crossing, whole.result.findings);
  return whole;
}

}  // namespace

engine::Searched search_toolchains(const Investigation& investigation, const CommitSearch& ends,
                                   const std::optional<engine::Range>& commits) {
  if (commits && !commits->ends_alike) return search_both_axes(investigation, ends, *commits);
  auto searched = search_along_toolchains(investigation, ends, ends.bad, "toolchains", "");
  searched.result.commits = commits ? commits->points : 0;
  if (commits && !searched.result.findings.empty()) searched.result.blame = Blame::toolchain;
  return searched;
}

}  // namespace culprit::investigate

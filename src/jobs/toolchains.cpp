#include "jobs/toolchains.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/lists.hpp"
#include "jobs/compare.hpp"
#include "report/words.hpp"

namespace culprit::jobs {
namespace {

using report::Blame;
using report::CaseChange;
using report::Outcome;
using report::Revision;
using report::Verdict;

Revision built_with(const Revision& revision, const std::string& toolchain) {
  return {revision.name == revision.toolchain ? toolchain : revision.name, revision.commit, toolchain};
}

// One commit under each toolchain from `from` to `to`. The machine's own has no place in the list.
Range along_toolchains(const config::Config& config, const Revision& code, const std::string& from,
                       const std::string& to) {
  const auto place = [&](const std::string& name) {
    return std::ranges::find(config.toolchains, name, &config::Toolchain::name) - config.toolchains.begin();
  };
  Range range{.revisions = {built_with(code, from)}, .along_toolchains = true};
  if (!from.empty() && !to.empty()) {
    const int step = place(from) < place(to) ? 1 : -1;
    for (auto at = place(from) + step; at != place(to); at += step)
      range.revisions.push_back(built_with(code, config.toolchains[at].name));
  }
  range.revisions.push_back(built_with(code, to));
  range.graph = bisect::Graph::chain(range.revisions.size());
  for (long position = 0; position < std::ssize(range.revisions); ++position)
    range.positions.push_back(position);
  range.commits = range.positions.back();
  return range;
}

Range under(Range commits, const std::string& toolchain) {
  for (auto& revision : commits.revisions) revision = built_with(revision, toolchain);
  return commits;
}

bool moved(const CaseChange& change) {
  return change.verdict == Verdict::slower || change.verdict == Verdict::faster;
}

Verdict verdict_on(const CaseChange& change, const std::vector<CaseChange>& cases) {
  const auto found =
      std::ranges::find_if(cases, [&](const auto& one) { return report::same_case(one, change); });
  return found != cases.end() ? found->verdict : Verdict::unsure;
}

// The two ends, crossed: each change alone, against the good end. One that does not build or run is missing.
struct Crossing {
  std::vector<CaseChange> changed;  // between the ends
  std::optional<report::CompareResult> new_code;
  std::optional<report::CompareResult> new_toolchain;

  // Whether neither change alone moves this case.
  [[nodiscard]] bool needs_both(const CaseChange& change) const {
    return new_code && new_toolchain &&
           std::ranges::any_of(changed, [&](const auto& one) { return report::same_case(one, change); }) &&
           verdict_on(change, new_code->cases) == Verdict::same &&
           verdict_on(change, new_toolchain->cases) == Verdict::same;
  }
  [[nodiscard]] bool any_needs_both() const {
    return std::ranges::any_of(changed, [&](const auto& change) { return needs_both(change); });
  }
};

// The confirmed findings decide, so that no axis is blamed on the strength of a comparison alone.
std::optional<Blame> blame_of(const Crossing& crossing, const std::vector<report::Finding>& findings) {
  if (findings.empty()) return {};
  const auto needs_both = [&](const auto& finding) { return crossing.needs_both(finding.cases.front()); };
  if (std::ranges::all_of(findings, needs_both)) return Blame::together;
  const auto commits =
      std::ranges::count_if(findings, [](const auto& finding) { return !finding.suspects.empty(); });
  if (commits == std::ssize(findings)) return Blame::code;
  return commits == 0 ? Blame::toolchain : Blame::both;
}

void add_leg(Searched& whole, Searched leg) {
  auto& result = whole.result;
  whole.finished = whole.finished && leg.finished;
  const bool lost =
      leg.result.outcome == Outcome::inconclusive && std::ranges::any_of(leg.result.ends, moved);
  if (lost || result.outcome == Outcome::inconclusive) {
    result.outcome = Outcome::inconclusive;
  } else if (leg.result.outcome == Outcome::narrowed) {
    result.outcome = Outcome::narrowed;
  }
  append(result.findings, std::move(leg.result.findings));
  append(result.unexplained, std::move(leg.result.unexplained));
  append(result.creeps, std::move(leg.result.creeps));
  for (auto& caveat : leg.result.caveats) {
    if (std::ranges::count(result.caveats, caveat) == 0) result.caveats.push_back(std::move(caveat));
  }
}

// Walks from the good end to the bad one by way of a crossed revision that works, one axis at a time.
void search_legs(Job& job, const Revision& good, const Revision& bad, const Range& commits,
                 const Crossing& crossing, Searched& whole) {
  const auto toolchains_of = [&](const Revision& code, const char* stage) {
    job.workspace().events(report::Note{
        fmt::format("Searching the toolchains, on {}", report::revision_label(built_with(code, "")))});
    return search_range(job, stage,
                        along_toolchains(job.workspace().config, code, good.toolchain, bad.toolchain));
  };
  const auto commits_under = [&](const std::string& toolchain) {
    job.workspace().events(report::Note{"Searching the commits, with " +
                                        (toolchain.empty() ? "the machine's own toolchain" : toolchain)});
    auto leg = search_range(job, "", under(commits, toolchain));
    whole.result.measured = leg.result.measured;
    return leg;
  };
  if (!crossing.new_toolchain) {
    add_leg(whole, commits_under(good.toolchain));
    return add_leg(whole, toolchains_of(bad, "toolchains"));
  }
  if (std::ranges::any_of(crossing.new_toolchain->cases,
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

Searched search_both_axes(Job& job, const Revision& good, const Revision& bad, const Range& commits) {
  const auto [comparisons, finished] = compare_revisions(job, "ends", {good, bad});
  const auto& ends = comparisons.front();
  Searched whole{{.caveats = ends.caveats, .commits = commits.commits, .ends = ends.cases}, {}, finished};
  Crossing crossing;
  std::ranges::copy_if(ends.cases, std::back_inserter(crossing.changed), moved);
  if (crossing.changed.empty()) {
    const bool alike = finished && std::ranges::count(ends.cases, Verdict::same, &CaseChange::verdict) ==
                                       std::ssize(ends.cases);
    if (alike) whole.result.outcome = Outcome::no_change;
    return whole;
  }
  job.workspace().events(report::Reproduced{crossing.changed});

  const auto cross = [&](const char* stage, const Revision& crossed) {
    auto comparison = try_comparison(job, stage, good, crossed, crossing.changed);
    if (!comparison) {
      whole.result.caveats.push_back(
          fmt::format("{} does not build or run, so a change may need both the code and the toolchain.",
                      report::revision_label(crossed)));
    }
    return comparison;
  };
  crossing.new_code = cross("new code", built_with(bad, good.toolchain));
  crossing.new_toolchain = cross("new toolchain", built_with(good, bad.toolchain));
  if (!crossing.new_code && !crossing.new_toolchain) return whole;

  whole.result.outcome = Outcome::found;
  search_legs(job, good, bad, commits, crossing, whole);
  if (whole.result.findings.empty()) whole.result.outcome = Outcome::inconclusive;
  if (whole.result.outcome != Outcome::inconclusive)
    whole.result.blame = blame_of(crossing, whole.result.findings);
  return whole;
}

}  // namespace

Searched search_toolchains(Job& job, const Revision& good, const Revision& bad,
                           const std::optional<Range>& commits) {
  if (commits && !commits->ends_alike) return search_both_axes(job, good, bad, *commits);
  auto searched = search_range(job, "toolchains",
                               along_toolchains(job.workspace().config, bad, good.toolchain, bad.toolchain));
  searched.result.commits = commits ? commits->commits : 0;
  if (commits && !searched.result.findings.empty()) searched.result.blame = Blame::toolchain;
  return searched;
}

}  // namespace culprit::jobs

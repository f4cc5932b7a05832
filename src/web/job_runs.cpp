#include "web/job_runs.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "bisect/records.hpp"

namespace culprit::web {
namespace {

bool is_of(const Run& run, const std::string& commit, const std::string& toolchain) {
  return run.commit == commit && run.environment.toolchain == toolchain;
}

std::optional<double> value_in(const Run& run, const CaseChange& change) {
  if (run.status != RunStatus::ok || run.workload != change.workload) return std::nullopt;
  const auto reading = std::ranges::find_if(run.readings, [&](const auto& one) {
    return std::tie(one.case_name, one.metric, one.unit) == std::tie(change.name, change.metric, change.unit);
  });
  return reading == run.readings.end() ? std::nullopt : bisect::summarise(reading->samples);
}

// Gives each revision its true position, if all of them have one.
bool place(std::vector<RevisionRuns>& revisions, std::span<const Point> measured) {
  auto placed = revisions;
  for (auto& one : placed) {
    const auto position = position_in(measured, one.revision.commit, one.revision.toolchain);
    if (!position) return false;
    one.position = *position;
  }
  std::ranges::stable_sort(placed, {}, &RevisionRuns::position);
  revisions = std::move(placed);
  return true;
}

}  // namespace

bool is_suspect(const Finding& finding, const std::string& commit, const std::string& toolchain) {
  if (!finding.suspects().empty()) return std::ranges::count(finding.suspects(), commit) > 0;
  return commit == finding.after.commit && (toolchain == finding.after.toolchain ||
                                            std::ranges::count(finding.toolchain_suspects(), toolchain) > 0);
}

std::optional<long> position_in(std::span<const Point> measured, const std::string& commit,
                                const std::string& toolchain) {
  const auto point = std::ranges::find_if(measured, [&](const Point& one) {
    return one.commit == commit && one.toolchain.value_or(toolchain) == toolchain;
  });
  return point == measured.end() ? std::nullopt : std::optional(point->position);
}

JobRuns::JobRuns(const db::Database& database, const JobRecord& record) : record_(record) {
  for (auto& step : db::read_journal(database, record.job)) {
    if (auto* round = std::get_if<Round>(&step)) rounds_.push_back(std::move(*round));
  }
}

std::optional<Testbed> JobRuns::testbed() const {
  return rounds_.empty() ? std::nullopt : std::optional(rounds_.front().testbed);
}

RangeRuns JobRuns::along_range(const Finding& finding, std::span<const Point> measured) const {
  if (rounds_.empty()) return {};
  const auto confirmation = confirming_rounds(finding);
  const auto& stage = (confirmation.empty() ? rounds_.front() : *confirmation.front()).stage;
  RangeRuns range{runs_in(rounds_of(stage), finding.cases.front())};
  // Commits have dates to fall back on. Toolchains have no order but the search's.
  const bool of_toolchains = finding.suspects().empty();
  const bool placed = place(range.revisions, measured);
  if (of_toolchains && !(placed && !measured.empty() && measured.front().toolchain)) return {};

  const auto last = std::find_if(range.revisions.rbegin(), range.revisions.rend(), [&](const auto& one) {
    return is_suspect(finding, one.revision.commit, one.revision.toolchain);
  });
  if (last != range.revisions.rend()) {
    const long suspects = std::ssize(of_toolchains ? finding.toolchain_suspects() : finding.suspects());
    range.suspects = {
        std::clamp(last->position - suspects + 1, range.revisions.front().position, last->position),
        last->position};
  }
  return range;
}

RangeRuns JobRuns::widest_search(const CaseChange& change, std::span<const Point> measured) const {
  std::set<std::string> stages;
  for (const auto& round : rounds_) stages.insert(round.stage);
  RangeRuns widest;
  for (const auto& stage : stages) {
    auto revisions = runs_in(rounds_of(stage), change);
    if (revisions.size() > widest.revisions.size()) widest.revisions = std::move(revisions);
  }
  place(widest.revisions, measured);
  return widest;
}

std::vector<RevisionRuns> JobRuns::confirming(const Finding& finding) const {
  auto revisions = runs_in(confirming_rounds(finding), finding.cases.front());
  const auto blamed = std::ranges::stable_partition(revisions, [&](const auto& one) {
    return !is_suspect(finding, one.revision.commit, one.revision.toolchain);
  });
  if (blamed.empty() || blamed.size() == revisions.size()) return {};
  return revisions;
}

std::vector<RevisionRuns> JobRuns::side_by_side(const CaseChange& change, const Revision& before,
                                                const Revision& after) const {
  const auto holds = [](const Round& round, const Revision& revision) {
    return std::ranges::any_of(
        round.runs, [&](const auto& run) { return is_of(run, revision.commit, revision.toolchain); });
  };
  Rounds shared;
  for (const auto& round : rounds_) {
    if (holds(round, before) && holds(round, after)) shared.push_back(&round);
  }
  const auto all = runs_in(shared, change);
  std::vector<RevisionRuns> pair;
  for (const auto& revision : {before, after}) {
    const auto found = std::ranges::find_if(all, [&](const auto& one) {
      return one.revision.commit == revision.commit && one.revision.toolchain == revision.toolchain;
    });
    if (found == all.end()) return {};
    pair.push_back(*found);
    pair.back().revision = revision;
  }
  return pair;
}

JobRuns::Rounds JobRuns::rounds_of(const std::string& stage) const {
  Rounds rounds;
  for (const auto& round : rounds_) {
    if (round.stage == stage) rounds.push_back(&round);
  }
  return rounds;
}

// A culprit may also be the parent of the next one, and a job may search twice: the rounds wanted are those
// of one stage in which the blamed revision is the newest.
JobRuns::Rounds JobRuns::confirming_rounds(const Finding& finding) const {
  Rounds rounds;
  for (const auto& round : rounds_) {
    if (round.runs.empty() || round.runs.front().phase != "confirm") continue;
    if (!rounds.empty() && round.stage != rounds.front()->stage) continue;
    const auto newest =
        std::find_if(record_.evidence.rbegin(), record_.evidence.rend(), [&](const auto& one) {
          return std::ranges::any_of(round.runs,
                                     [&](const auto& run) { return is_of(run, one.commit, one.toolchain); });
        });
    if (newest == record_.evidence.rend()) continue;
    // The toolchains of one commit stand in no order.
    const bool confirms = std::ranges::any_of(round.runs, [&](const auto& run) {
      return run.commit == newest->commit && is_suspect(finding, run.commit, run.environment.toolchain);
    });
    if (confirms) rounds.push_back(&round);
  }
  return rounds;
}

std::vector<RevisionRuns> JobRuns::runs_in(const Rounds& rounds, const CaseChange& change) const {
  std::vector<RevisionRuns> all;
  for (const auto& evidence : record_.evidence) {
    RevisionRuns runs{
        {.commit = evidence.commit, .toolchain = evidence.toolchain}, evidence.subject, std::ssize(all)};
    for (const auto* round : rounds) {
      for (const auto& run : round->runs) {
        if (!is_of(run, evidence.commit, evidence.toolchain)) continue;
        if (const auto value = value_in(run, change)) runs.values.push_back(*value);
      }
    }
    if (!runs.values.empty()) all.push_back(std::move(runs));
  }
  return all;
}

}  // namespace culprit::web

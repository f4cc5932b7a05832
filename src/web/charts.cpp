#include "web/charts.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "report/parts.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

using history::RecordedJob;
using history::RecordedRound;

constexpr std::size_t widest_name = 22;
constexpr std::size_t most_charts = 4;

// One case on one revision: a value for each run, in their order. Never empty.
struct RevisionRuns {
  Revision revision;
  std::string subject;
  long position = 0;  // along the range
  std::vector<double> values;
};

using Runs = std::vector<RevisionRuns>;

// Of the rounds that are wanted, oldest commit first.
Runs runs_in(const RecordedJob& job, const CaseChange& change, const auto& is_wanted) {
  const auto name = CaseName::of(change);
  std::map<Revision, std::vector<double>> values;
  for (const auto& round : job.rounds) {
    if (!is_wanted(round)) continue;
    for (const auto& [revision, cases] : round.values) {
      if (cases.contains(name)) append(values[revision], cases.at(name));
    }
  }
  Runs all;
  for (const auto& evidence : job.record.evidence) {
    const Revision revision{evidence.commit, evidence.toolchain};
    if (values.contains(revision))
      all.push_back({revision, evidence.subject, std::ssize(all), values[revision]});
  }
  return all;
}

Runs runs_of_stage(const RecordedJob& job, const CaseChange& change, const std::string& stage) {
  return runs_in(job, change, [&](const RecordedRound& round) { return round.stage == stage; });
}

// Gives each revision its true position, if all of them have one.
bool place(Runs& revisions, const std::vector<Point>& measured) {
  const auto position = [&](const RevisionRuns& one) { return report::position_in(measured, one.revision); };
  if (std::ranges::count(revisions, std::optional<long>(), position) > 0) return false;
  for (auto& one : revisions) one.position = *position(one);
  std::ranges::stable_sort(revisions, {}, &RevisionRuns::position);
  return true;
}

// A culprit may also be the parent of the next one: its own rounds are those in which it is the newest
// commit.
bool confirms(const RecordedRound& round, const Finding& finding, const JobRecord& record) {
  if (round.phase != "confirm") return false;
  const auto newest = std::find_if(record.evidence.rbegin(), record.evidence.rend(), [&](const auto& one) {
    return round.values.contains({one.commit, one.toolchain});
  });
  // The toolchains of one commit stand in no order.
  return newest != record.evidence.rend() && std::ranges::any_of(round.values, [&](const auto& ran) {
           return ran.first.commit == newest->commit && report::is_suspect(finding, ran.first);
         });
}

View runs_data(const RevisionRuns& runs, const std::string& name, const Scale& scale) {
  return {{"name", shorten(printable(name), widest_name)},
          {"median", charted(median(runs.values), scale)},
          {"runs", each(runs.values, [&](double value) { return charted(value, scale); })}};
}

std::string colour_of(const CaseChange& change) {
  return change.verdict == Verdict::same ? "accent" : std::string(name_of(change.verdict));
}

// What the eye should take from the chart, which also serves those who cannot see it.
std::string overlap_text(const RevisionRuns& before, const RevisionRuns& after) {
  const auto [before_low, before_high] = std::ranges::minmax(before.values);
  const auto [after_low, after_high] = std::ranges::minmax(after.values);
  const auto counts =
      before.values.size() == after.values.size()
          ? count_of(std::ssize(after.values), "run") + " of each"
          : fmt::format("{} and {}", before.values.size(), count_of(std::ssize(after.values), "run"));
  const bool apart = after_low > before_high || after_high < before_low;
  return fmt::format("{}, taking turns, and their medians.{}", counts, apart ? " No overlap." : "");
}

// `suspects` is null, or the first one's position and the last one's. `label` names them.
void add_range_chart(View& charts, const CaseChange& change, const Runs& revisions, const View& suspects = {},
                     const std::string& label = "") {
  // Runs that time out have no value, so the chart would show no change.
  if (revisions.size() < 3 || !change.before || !change.after) return;
  const bool of_toolchains = revisions.front().revision.commit == revisions.back().revision.commit;
  const auto scale = scale_for(revisions.front().values.front(), change.unit);
  const auto commits = each(revisions, [&](const RevisionRuns& runs) {
    auto data =
        runs_data(runs, of_toolchains ? runs.revision.toolchain : short_hash(runs.revision.commit), scale);
    data.update({{"position", runs.position}, {"subject", of_toolchains ? "" : printable(runs.subject)}});
    return data;
  });
  const View data{{"unit", printable(scale.unit)},
                  {"tone", colour_of(change)},
                  {"label", printable(label)},
                  {"suspects", suspects},
                  {"commits", commits}};
  charts.push_back({{"role", "range"},
                    {"title", case_label(change.name, change.metric) + " along the range"},
                    {"caption", fmt::format("Every run of the {} {}.", revisions.size(),
                                            of_toolchains ? "toolchains that were measured, in order"
                                                          : "commits that were measured, oldest first")},
                    {"data", script_json(data)}});
}

// The last column is the one in question. Each is called by its revision's name.
void add_runs_chart(View& charts, const CaseChange& change, const Runs& columns, const std::string& title) {
  const auto scale = scale_for(columns.front().values.front(), change.unit);
  const auto column = [&](const auto& runs) { return runs_data(runs, revision_label(runs.revision), scale); };
  const View data{
      {"unit", printable(scale.unit)}, {"tone", colour_of(change)}, {"columns", each(columns, column)}};
  charts.push_back({{"role", "runs"},
                    {"title", title},
                    {"caption", overlap_text(columns.front(), columns.back())},
                    {"data", script_json(data)}});
}

void add_search(View& charts, const Finding& finding, Runs revisions, const std::vector<Point>& measured) {
  // Commits have dates to fall back on. Toolchains have no order but the search's.
  const bool of_toolchains = finding.suspects().empty();
  const bool placed = place(revisions, measured);
  if (of_toolchains && !(placed && !measured.empty() && measured.front().toolchain)) return;
  const auto suspects = of_toolchains ? finding.toolchain_suspects() : finding.suspects();
  View span;
  for (const auto& one : revisions) {
    if (!report::is_suspect(finding, one.revision)) continue;
    const long first = one.position - std::ssize(suspects) + 1;
    span = View::array({std::clamp(first, revisions.front().position, one.position), one.position});
  }
  const auto label = finding.commit()       ? short_hash(*finding.commit())
                     : suspects.size() == 1 ? suspects.front()
                                            : count_of(std::ssize(suspects), "suspect");
  add_range_chart(charts, finding.cases.front(), revisions, span, label);
}

// Each parent's runs, and then the culprit's.
void add_confirmation(View& charts, const Finding& finding, Runs columns) {
  const auto blamed = std::ranges::stable_partition(
      columns, [&](const auto& one) { return !report::is_suspect(finding, one.revision); });
  if (blamed.empty() || blamed.size() == columns.size()) return;
  for (auto& runs : columns) {
    const bool is_last = &runs == &columns.back();
    auto& revision = runs.revision;
    const auto* role =
        finding.commit() ? (is_last ? "culprit " : "parent ") : (is_last ? "after " : "before ");
    const bool by_toolchain = finding.suspects().empty() && !revision.toolchain.empty();
    revision = {.name = by_toolchain ? revision.toolchain : role + short_hash(revision.commit)};
  }
  add_runs_chart(charts, finding.cases.front(), columns, "The fresh runs that confirmed it");
}

}  // namespace

View charts_of(const report::FindingCharts& wanted, const RecordedJob& job) {
  const auto& finding = wanted.finding;
  auto charts = View::array();
  if (job.rounds.empty() || finding.cases.empty()) return charts;
  const auto is_own = [&](const RecordedRound& round) { return confirms(round, finding, job.record); };
  // A job may search twice, and only one search's runs belong together.
  const auto first = std::ranges::find_if(job.rounds, is_own);
  const auto& stage = (first == job.rounds.end() ? job.rounds.front() : *first).stage;
  add_search(charts, finding, runs_of_stage(job, finding.cases.front(), stage), wanted.measured);
  add_confirmation(charts, finding, runs_in(job, finding.cases.front(), [&](const RecordedRound& round) {
                     return round.stage == stage && is_own(round);
                   }));
  return charts;
}

View charts_of(const report::RangeChart& wanted, const RecordedJob& job) {
  std::set<std::string> stages;
  for (const auto& round : job.rounds) stages.insert(round.stage);
  Runs widest;
  for (const auto& stage : stages) {
    auto revisions = runs_of_stage(job, wanted.change, stage);
    if (revisions.size() > widest.size()) widest = std::move(revisions);
  }
  place(widest, wanted.measured);
  auto charts = View::array();
  add_range_chart(charts, wanted.change, widest);
  return charts;
}

View charts_of(const report::RunsCharts& wanted, const RecordedJob& job) {
  auto charts = View::array();
  for (const auto& change : wanted.cases) {
    if (charts.size() == most_charts || (!charts.empty() && change.verdict == Verdict::same)) break;
    const auto all = runs_in(job, change, [&](const RecordedRound& round) {
      return round.values.contains(wanted.before) && round.values.contains(wanted.after);
    });
    Runs pair;
    for (const auto& revision : {wanted.before, wanted.after}) {
      const auto found = std::ranges::find(all, revision, &RevisionRuns::revision);
      if (found != all.end()) pair.push_back({.revision = revision, .values = found->values});
    }
    if (pair.size() == 2) add_runs_chart(charts, change, pair, case_label(change, wanted.cases));
  }
  return charts;
}

}  // namespace culprit::web

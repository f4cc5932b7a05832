#include "report/job_record.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "base/averages.hpp"
#include "base/text.hpp"
#include "report/checkup.hpp"
#include "report/explain.hpp"
#include "report/nightly.hpp"
#include "report/revision_table.hpp"
#include "report/terminal.hpp"
#include "wording/json.hpp"
#include "wording/words.hpp"

namespace culprit::report {
namespace {

template <typename Result>
Changes draw_comparison(Page& page, const JobRecord& record) {
  const auto result = from_json<Result>(record.result);
  draw(page, result);
  return {result.cases.begin(), result.cases.begin() + (result.cases.empty() ? 0 : 1)};
}

// Draws the result, and returns the cases that it is about.
Changes draw_result(Page& page, const JobRecord& record) {
  Changes leading;
  if (record.result.empty()) {
    page.paragraph(fmt::format("Job {} is {} and has no answer yet", record.job, record.state), Tone::strong);
  } else if (record.state == "failed") {
    const auto failure = from_json<Failure>(record.result);
    draw_error(page, failure.error.message, failure.error.hint);
  } else if (record.kind == "bisect") {
    const auto result = from_json<BisectResult>(record.result);
    draw(page, result);
    for (const auto& finding : result.findings) leading.push_back(finding.cases.front());
    if (leading.empty() && !result.ends.empty()) leading = {result.ends.front()};
  } else if (record.kind == "compare") {
    leading = draw_comparison<CompareResult>(page, record);
  } else if (record.kind == "explain") {
    leading = draw_comparison<ExplainResult>(page, record);
  } else if (record.kind == "table") {
    leading = draw_comparison<RevisionTable>(page, record);
  } else if (record.kind == "nightly") {
    const auto result = from_json<NightlyResult>(record.result);
    draw(page, result);
    for (const auto& alert : result.alerts) leading.push_back(alert.cause.finding.cases.front());
  } else if (record.kind == "doctor") {
    draw(page, from_json<DoctorResult>(record.result));
  } else if (record.kind == "run") {
    draw(page, from_json<RunResult>(record.result));
  }
  return leading;
}

auto identity(const auto& of) { return std::tie(of.workload, of.name, of.metric, of.unit); }

Row evidence_row(const RevisionEvidence& revision, const CaseChange& change) {
  constexpr std::size_t subject_width = 26;
  Row row{{revision_label({.commit = revision.commit, .toolchain = revision.toolchain})}};
  const auto runs = std::ranges::find_if(revision.cases,
                                         [&](const auto& one) { return identity(one) == identity(change); });
  if (runs == revision.cases.end()) {
    row.insert(row.end(), {{"-"},
                           {""},
                           {!revision.built            ? "no build"
                            : revision.failed_runs > 0 ? "no run"
                                                       : "-"},
                           {""}});
  } else {
    auto values = runs->values;
    std::ranges::sort(values);
    row.push_back({std::to_string(values.size())});
    for (const double value : {values.front(), median(values), values.back()})
      row.push_back({format_value(value, change.unit)});
  }
  row.push_back({shorten(printable(revision.subject), subject_width), Tone::faint});
  return row;
}

void draw_evidence(Page& page, const JobRecord& record, const CaseChange& change) {
  page.gap();
  page.paragraph("The runs of " + case_label(change.name, change.metric) + ":");
  std::vector<Row> rows(1);
  for (const auto* heading : {"commit", "runs", "lowest", "median", "highest"})
    rows[0].push_back({heading, Tone::faint});
  for (const auto& revision : record.evidence) rows.push_back(evidence_row(revision, change));
  page.table(rows, "lrrrrl");
}

}  // namespace

void draw(Page& page, const JobRecord& record) {
  const auto leading = draw_result(page, record);
  for (auto change = leading.begin(); change != leading.end(); ++change) {
    const auto same_case = [&](const auto& other) { return identity(other) == identity(*change); };
    if (std::none_of(leading.begin(), change, same_case)) draw_evidence(page, record, *change);
  }
  page.gap();
  for (const auto& revision : record.evidence) {
    if (!revision.built) page.line(short_hash(revision.commit) + " did not build: " + revision.log);
  }
  page.line("Command: " + record.command);
}

}  // namespace culprit::report

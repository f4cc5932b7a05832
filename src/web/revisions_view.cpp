#include "web/revisions_view.hpp"

#include <algorithm>
#include <climits>

#include "base/averages.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "db/commits.hpp"
#include "history/sources.hpp"
#include "web/job_runs.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

constexpr std::size_t most_columns = 3;
constexpr std::size_t log_lines = 20;

using Revisions = std::vector<RevisionEvidence>;

struct Column {
  CaseRuns name;
  std::optional<double> first;  // the median of the first revision that has the case
};

// A record has commits by their dates, but the toolchains of one by their names.
Revisions in_order(Revisions revisions, std::span<const Point> measured) {
  if (measured.empty() || !measured.front().toolchain) return revisions;
  std::ranges::stable_sort(revisions, {}, [&](const auto& one) {
    return position_in(measured, one.commit, one.toolchain).value_or(LONG_MAX);
  });
  return revisions;
}

bool is_one_case(const auto& one, const auto& other) {
  return std::tie(one.workload, one.name, one.metric, one.unit) ==
         std::tie(other.workload, other.name, other.metric, other.unit);
}

void add_column(std::vector<Column>& columns, const auto& one) {
  const bool is_new =
      std::ranges::none_of(columns, [&](const Column& column) { return is_one_case(column.name, one); });
  if (is_new && columns.size() < most_columns)
    columns.push_back({{one.workload, one.name, one.metric, one.unit}});
}

std::optional<double> median_in(const RevisionEvidence& revision, const Column& column) {
  const auto runs =
      std::ranges::find_if(revision.cases, [&](const auto& one) { return is_one_case(one, column.name); });
  return runs == revision.cases.end() ? std::nullopt : std::optional(median(runs->values));
}

std::vector<Column> columns_of(const Revisions& revisions, const std::vector<Finding>& findings,
                               const Changes& cases) {
  std::vector<Column> columns;
  for (const auto& finding : findings) add_column(columns, finding.cases.front());
  for (const auto& change : cases) {
    if (columns.empty() || change.verdict != Verdict::same) add_column(columns, change);
  }
  const bool is_chosen = !columns.empty();
  for (const auto& revision : revisions) {
    for (const auto& runs : revision.cases) {
      if (!is_chosen) add_column(columns, runs);
    }
    for (auto& column : columns) {
      if (!column.first) column.first = median_in(revision, column);
    }
  }
  return columns;
}

View cell_view(const RevisionEvidence& revision, const Column& column, bool is_first) {
  const auto median = median_in(revision, column);
  const bool compares = median && column.first > 0 && !is_first;
  return {{"label", case_label(column.name.name, column.name.metric)},
          {"value", median ? format_value(*median, column.name.unit) : ""},
          {"change", compares ? format_ratio(*median / *column.first) : ""}};
}

View role_view(const RevisionEvidence& revision, const std::vector<Finding>& findings) {
  const auto role = [](const std::string& word, const char* tone, bool blamed) {
    return View{{"role", word}, {"tone", tone}, {"blamed", blamed}};
  };
  const auto finding = std::ranges::find_if(
      findings, [&](const auto& one) { return is_suspect(one, revision.commit, revision.toolchain); });
  const bool blamed = finding != findings.end();
  if (!revision.built) return role("does not build", "unsure", blamed);
  if (blamed)
    return role(finding->commit() || finding->toolchain_suspects().size() == 1 ? "culprit" : "suspect",
                finding->direction == Direction::regression ? "slower" : "faster", true);
  return role(revision.failed_runs > 0 ? count_of(revision.failed_runs, "failed run") : "", "unsure", false);
}

}  // namespace

View revisions_view(const Source& source, const JobRecord& record, const std::vector<Finding>& findings,
                    const Changes& cases, std::span<const Point> measured) {
  if (record.evidence.empty()) return {};
  const auto revisions = in_order(record.evidence, measured);
  const auto columns = columns_of(revisions, findings, cases);
  const auto forge = history::kept_forge(source.database);
  const auto row_of = [&](const RevisionEvidence& revision) {
    const bool is_first = &revision == &revisions.front();
    const bool is_private = !db::find_commit(source.database, revision.commit).value_or(db::Commit{}).time;
    auto row = role_view(revision, findings);
    row.update({{"name", revision_label({.commit = revision.commit, .toolchain = revision.toolchain})},
                {"url", forge.empty() || is_private ? "" : forge + revision.commit},
                {"subject", revision.subject},
                {"private", is_private},
                {"log", revision.built ? "" : last_lines(revision.log, log_lines)},
                {"runs", revision.runs},
                {"cells", each(columns, [&](const Column& column) {
                   return cell_view(revision, column, is_first);
                 })}});
    return row;
  };
  return {
      {"columns",
       each(columns, [](const Column& column) { return case_label(column.name.name, column.name.metric); })},
      {"rows", each(revisions, row_of)}};
}

}  // namespace culprit::web

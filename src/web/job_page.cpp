#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "jobs/job_record.hpp"
#include "report/events.hpp"
#include "report/json.hpp"
#include "web/addresses.hpp"
#include "web/pages.hpp"
#include "web/result_view.hpp"
#include "web/revisions_view.hpp"
#include "web/views.hpp"

namespace culprit::web {
namespace {

using report::revision_label;

// What a kind of result puts on its page.
struct Content {
  std::string subject;  // what was measured
  std::vector<report::Finding> findings;
  std::vector<report::Point> measured;
  std::vector<report::CaseChange> cases;
  View sections = View::array();
  std::vector<std::string> notes;
  std::string output;
};

View section(const std::string& heading, View tables, View charts = {}, View explanations = {}) {
  return {{"heading", heading},
          {"tables", std::move(tables)},
          {"charts", std::move(charts)},
          {"explanations", std::move(explanations)}};
}

Content content_of(std::monostate, const ResultView&) { return {}; }

Content content_of(const report::Failure& failure, const ResultView&) {
  return {.output =
              failure.error.message + (failure.error.hint.empty() ? "" : "\nhint: " + failure.error.hint)};
}

Content content_of(const report::BisectResult& result, const ResultView& parts) {
  const auto good = revision_label(result.good), bad = revision_label(result.bad);
  Content content{fmt::format("{}..{}, {}", good, bad, count_of(result.commits, "commit")), result.findings,
                  result.measured, result.ends};
  for (const auto& creep : result.creeps) {
    content.sections.push_back(
        section("A creep: no one commit is to blame", {}, parts.range_charts(creep.change, result.measured)));
  }
  if (result.findings.empty()) {
    content.sections.push_back(section("", parts.changes(result.ends, good, bad),
                                       parts.runs_charts(result.ends, result.good, result.bad)));
  } else {
    if (!result.unexplained.empty())
      content.sections.push_back(
          section("Left unexplained", parts.changes(result.unexplained, "Expected", bad)));
    if (result.ends.size() > 1)
      content.sections.push_back(
          section("Every case, from end to end", parts.changes(result.ends, good, bad)));
  }
  if (result.blame) content.notes.push_back(report::blame_text(*result.blame));
  return content;
}

Content content_of(const report::CompareResult& result, const ResultView& parts) {
  const auto before = revision_label(result.before), after = revision_label(result.after);
  Content content{.subject = after + " against " + before, .cases = result.cases};
  content.sections.push_back(section("", parts.changes(result.cases, before, after),
                                     parts.runs_charts(result.cases, result.before, result.after)));
  return content;
}

Content content_of(const report::ExplainResult& result, const ResultView& parts) {
  auto content = content_of(static_cast<const report::CompareResult&>(result), parts);
  content.sections.back()["explanations"] = each(result.explanations, explanation_view);
  return content;
}

Content content_of(const report::RevisionTable& table, const ResultView& parts) {
  const auto before = revision_label(table.before);
  Content content{.subject = count_of(std::ssize(table.columns), "revision") + " against " + before,
                  .cases = table.cases};
  for (const auto& column : table.columns) {
    const auto name = revision_label(column.revision);
    content.sections.push_back(
        section(report::column_title(column), parts.changes(column.cases, before, name)));
  }
  return content;
}

Content content_of(const report::RunResult& result, const ResultView&) {
  return {.subject = count_of(std::ssize(result.revisions), "revision")};
}

Content content_of(const report::NightlyResult& result, const ResultView& parts) {
  const auto head = short_hash(result.head);
  Content content{.subject = result.branch + (head.empty() ? "" : " at " + head),
                  .findings = result.findings,
                  .cases = result.cases};
  if (result.base && !result.cases.empty()) {
    content.sections.push_back(section("Every case, since the last head",
                                       parts.changes(result.cases, short_hash(*result.base), head)));
  }
  for (const auto& notice : result.notices) {
    if (result.notices.size() > 1) content.notes.push_back(notice.title);
    content.notes.insert(content.notes.end(), notice.notes.begin(), notice.notes.end());
  }
  content.notes.insert(content.notes.end(), result.warnings.begin(), result.warnings.end());
  if (result.error) content.output = content_of(report::Failure{*result.error}, parts).output;
  return content;
}

View progress_view(const db::Job& job) {
  if (db::is_finished(job.state) || job.progress.empty()) return {};
  const auto search = report::from_json<report::SearchState>(job.progress);
  if (search.suspects == 0 || search.commits == 0) return {};
  const auto share = [&](long commits) {
    return css_percent(static_cast<double>(commits) / static_cast<double>(search.commits));
  };
  const bool has_outlook = job.state == db::JobState::running && search.seconds_left > 0;
  return {
      {"first", search.first_suspect},
      {"last", search.last_suspect},
      {"commits", search.commits},
      {"left", share(std::max(search.first_suspect - 1, 0L))},
      {"width", share(search.last_suspect - search.first_suspect + 1)},
      {"built", each(search.rows, [&](const auto& row) { return share(row.point.position); })},
      {"outlook", has_outlook ? fmt::format("About {} and {} left.", count_of(search.builds_left, "build"),
                                            format_duration(Seconds(search.seconds_left)))
                              : ""}};
}

std::string cost_sentence(const report::Cost& cost) {
  return fmt::format("It cost {} (building {}, running {}).", report::cost_text(cost),
                     format_duration(Seconds(cost.build_seconds)),
                     format_duration(Seconds(cost.run_seconds)));
}

}  // namespace

std::string job_page(const Source& source, const std::string& number) {
  const auto record = jobs::job_record(source.database, number);
  const auto job = db::find_job(source.database, record.job).value();
  // A job that was taken up again still holds its last answer.
  const auto result = report::read_result(job.kind, job.state == db::JobState::running ? "" : job.result);
  const ResultView parts(source, record);

  std::string testbed, cost;
  auto content = std::visit(
      [&](const auto& one) {
        auto own = content_of(one, parts);
        if constexpr (requires { one.cost; }) {
          own.notes.insert(own.notes.end(), one.caveats.begin(), one.caveats.end());
          testbed = one.testbed;
          cost = cost_sentence(one.cost);
        }
        return own;
      },
      result);

  if (std::holds_alternative<std::monostate>(result) && job.state == db::JobState::done) {
    report::Page terminal;
    draw(terminal, record);
    content.output = terminal.text();
  }

  const auto finding_view = [&](const report::Finding& finding) {
    auto view = parts.finding(finding, content.measured);
    view["heading"] = content.findings.size() > 1 || job.kind != "bisect" ? report::headline(finding) : "";
    return view;
  };
  auto view = job_summary(source, job);
  view.update({{"about", dotted({fmt::format("Job {}", job.id),
                                 job.kind + (content.subject.empty() ? "" : " " + content.subject), testbed,
                                 view["when"]})},
               {"unfinished", !db::is_finished(job.state)},
               {"progress", progress_view(job)},
               {"output", content.output},
               {"findings", each(content.findings, finding_view)},
               {"sections", content.sections},
               {"notes", content.notes.empty() ? View() : View{{"list", content.notes}}},
               {"revisions", revisions_view(source, record, content.findings, content.cases)},
               {"command", job.command},
               {"cost", cost}});
  return render("job", view, {source.medium, job_address(job.id), view["answer"]});
}

}  // namespace culprit::web

#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "history/job_record.hpp"
#include "model/events.hpp"
#include "report/checkup.hpp"
#include "report/explain.hpp"
#include "report/revision_table.hpp"
#include "web/addresses.hpp"
#include "web/pages.hpp"
#include "web/result_view.hpp"
#include "web/revisions_view.hpp"
#include "web/views.hpp"
#include "wording/caveats.hpp"
#include "wording/json.hpp"

namespace culprit::web {
namespace {

// The parts of a section in job.html, in their order there.
struct Section {
  std::string heading;
  View tables;
  View explanations;
  View charts;
  View figures;
  std::vector<std::string> remarks;
};

// What a kind of result puts on its page.
struct Content {
  std::string subject;  // what was measured
  std::vector<Finding> findings;
  std::vector<Point> measured;
  Changes cases;
  std::string lead;  // a sentence under the answer
  View checks;
  std::vector<Section> sections;
  std::vector<std::string> notes;
  std::string output;
};

View section_view(const Section& section) {
  return {{"heading", section.heading}, {"tables", section.tables},   {"explanations", section.explanations},
          {"charts", section.charts},   {"figures", section.figures}, {"remarks", section.remarks}};
}

Content content_of(std::monostate, const ResultView&) { return {}; }

Content content_of(const Failure& failure, const ResultView&) {
  return {.output =
              failure.error.message + (failure.error.hint.empty() ? "" : "\nhint: " + failure.error.hint)};
}

Content content_of(const BisectResult& result, const ResultView& parts) {
  const auto good = revision_label(result.good), bad = revision_label(result.bad);
  Content content{good + ".." + bad + (result.commits > 0 ? ", " + count_of(result.commits, "commit") : ""),
                  result.findings, result.measured, result.ends,
                  result.blame ? report::blame_text(*result.blame) : ""};
  auto& sections = content.sections;
  for (const auto& creep : result.creeps) {
    sections.push_back({.heading = "A creep: no one commit is to blame",
                        .charts = parts.range_charts(creep.change, result.measured)});
  }
  if (result.findings.empty()) {
    sections.push_back({.tables = parts.changes(result.ends, good, bad),
                        .charts = parts.runs_charts(result.ends, result.good, result.bad)});
    return content;
  }
  if (!result.unexplained.empty())
    sections.push_back({"Left unexplained", parts.changes(result.unexplained, "expected", bad)});
  if (result.ends.size() > 1)
    sections.push_back({"Every case, from end to end", parts.changes(result.ends, good, bad)});
  return content;
}

Content content_of(const CompareResult& result, const ResultView& parts) {
  const auto before = revision_label(result.before), after = revision_label(result.after);
  Content content{.subject = after + " against " + before, .cases = result.cases};
  content.sections.push_back({.tables = parts.changes(result.cases, before, after),
                              .charts = parts.runs_charts(result.cases, result.before, result.after)});
  return content;
}

Content content_of(const ExplainResult& result, const ResultView& parts) {
  auto content = content_of(static_cast<const CompareResult&>(result), parts);
  content.sections.back().explanations = explanations_view(result.explanations, result.cases);
  for (const auto& trace : result.traces) {
    content.sections.push_back(
        {.heading = report::kernels_title(trace),
         .figures =
             View::array({figures_view(report::kernel_rows(trace)), figures_view(report::total_rows(trace))}),
         .remarks = {
             "A benchmark may pick its own number of iterations, so launches and totals need not be of "
             "equal work. Local and shared memory are in bytes."}});
  }
  return content;
}

Content content_of(const RevisionTable& table, const ResultView& parts) {
  const auto before = revision_label(table.before);
  Content content{.subject = count_of(std::ssize(table.columns), "revision") + " against " + before,
                  .cases = table.cases};
  content.sections.push_back(
      {.figures = figures_view(report::rows_of(table)), .remarks = {report::table_legend}});
  for (const auto& column : table.columns) {
    content.sections.push_back(
        {report::column_title(column), parts.changes(column.cases, before, revision_label(column.revision))});
  }
  return content;
}

Content content_of(const RunResult& result, const ResultView&) {
  return {.subject = count_of(std::ssize(result.revisions), "revision")};
}

Content content_of(const NightlyResult& result, const ResultView& parts) {
  const auto head = short_hash(result.head);
  Content content{.subject = result.branch + (head.empty() ? "" : " at " + head),
                  .findings = result.findings,
                  .cases = result.cases};
  for (const auto& notice : result.notices) {
    const bool is_new = notice.event == Occasion::regression || notice.event == Occasion::environment;
    // An alert leads to this page, and one that blames no commit has no finding to show it.
    if (is_new && notice.alert && notice.alert->cause.by != Mover::commit) {
      const auto& cases = notice.alert->cause.finding.cases;
      const bool was_searched = notice.alert->cause.by != Mover::machine;
      content.sections.push_back({.heading = notice.title,
                                  .tables = parts.changes(cases, "before", "after"),
                                  .charts = was_searched ? parts.range_charts(cases.front(), {}) : View(),
                                  .remarks = notice.notes});
    } else {
      content.notes.push_back(notice.title + (notice.notes.empty() ? "" : ". " + join(notice.notes, " ")));
    }
  }
  if (result.base && !result.cases.empty()) {
    content.sections.push_back(
        {"Every case, since the last head", parts.changes(result.cases, short_hash(*result.base), head)});
  }
  content.notes.insert(content.notes.end(), result.warnings.begin(), result.warnings.end());
  if (result.error) content.output = content_of(Failure{*result.error}, parts).output;
  return content;
}

View check_view(const Check& check) {
  constexpr std::array tones{"faster", "unsure", "slower"};
  const auto line_end = check.detail.find('\n');
  return {{"status", name_of(check.status)},
          {"tone", tones.at(static_cast<std::size_t>(check.status))},
          {"name", check.name},
          {"detail", check.detail.substr(0, line_end)},
          {"log", line_end == std::string::npos ? "" : check.detail.substr(line_end + 1)},
          {"hint", check.hint}};
}

Content content_of(const DoctorResult& result, const ResultView&) {
  Content content{.checks = {{"list", each(result.checks, check_view)}}};
  if (!result.cases.empty()) {
    content.sections.push_back({.heading = "Noise",
                                .figures = figures_view(report::noise_rows(result)),
                                .remarks = {report::noise_legend(result)}});
  }
  return content;
}

View progress_view(const db::Job& job) {
  if (db::is_finished(job.state) || job.progress.empty()) return {};
  const auto search = from_json<SearchState>(job.progress);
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

const char* command_heading(const db::Job& job) {
  if (job.state == db::JobState::interrupted) return "To go on";
  return db::is_finished(job.state) ? "Repeat it" : "Its command";
}

std::string cost_sentence(const Cost& cost) { return fmt::format("It cost {}.", itemised_cost(cost)); }

}  // namespace

std::string job_page(const Source& source, const std::string& number) {
  const auto record = history::job_record(source.database, number);
  const auto job = db::find_job(source.database, record.job).value();
  // A job that was taken up again still holds its last answer.
  const auto result = read_result(job.kind, job.state == db::JobState::running ? "" : job.result);
  const ResultView parts(source, record);

  std::string testbed, cost;
  auto content = std::visit(
      [&](const auto& one) {
        auto own = content_of(one, parts);
        if constexpr (requires { one.cost; }) {
          append(own.notes, sentences_of(one.caveats));
          testbed = one.testbed;
          cost = cost_sentence(one.cost);
        }
        return own;
      },
      result);

  if (job.state == db::JobState::queued) content.lead = "It waits for culprit daemon to take it up.";

  const auto finding_view = [&](const Finding& finding) {
    auto view = parts.finding(finding, content.measured);
    view["heading"] = content.findings.size() > 1 || job.kind != "bisect" ? headline(finding) : "";
    view["verdict"] = finding.direction == Direction::regression ? "slower" : "faster";
    view["verdict_text"] = verdict_text(finding.cases.front());
    return view;
  };
  auto view = job_summary(source, job);
  view.update(
      {{"about",
        dotted({fmt::format("Job {}", job.id),
                view["kind"].get<std::string>() + (content.subject.empty() ? "" : " " + content.subject),
                testbed, view["when"]})},
       {"unfinished", !db::is_finished(job.state)},
       {"lead", content.lead},
       {"checks", content.checks},
       {"progress", content.findings.empty() ? progress_view(job) : View()},
       {"output", content.output},
       {"findings", each(content.findings, finding_view)},
       {"sections", each(content.sections, section_view)},
       {"notes", content.notes.empty() ? View() : View{{"list", content.notes}}},
       {"revisions", revisions_view(source, record, content.findings, content.cases, content.measured)},
       {"command_heading", command_heading(job)},
       {"command", job.command},
       {"cost", cost}});
  return render("job", view, {source.medium, job_address(job.id), view["answer"]});
}

}  // namespace culprit::web

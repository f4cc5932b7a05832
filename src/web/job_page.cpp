#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "model/events.hpp"
#include "report/parts.hpp"
#include "report/results.hpp"
#include "web/addresses.hpp"
#include "web/document_view.hpp"
#include "web/pages.hpp"
#include "web/views.hpp"
#include "wording/job_result.hpp"
#include "wording/json.hpp"

namespace culprit::web {
namespace {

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

}  // namespace

std::string job_page(const Source& source, const std::string& number) {
  auto recorded = history::recorded_job(source.database, number);
  const auto job = db::find_job(source.database, recorded.record.job).value();
  // A job that was taken up again still holds its last answer.
  if (job.state == db::JobState::running) recorded.record.result.clear();
  report::Document document = report::document_of(recorded.record);
  if (recorded.record.result.empty() && !job.progress.empty()) {
    report::Document early;
    if (const auto hints = from_json<SearchState>(job.progress).hints) report::add_early_hints(early, *hints);
    early.append(document);
    document = std::move(early);
  }
  auto view = job_summary(source, job);
  view.update(document_view(document, recorded, source));
  const auto what = view["kind"].get<std::string>() + " " + document.subject();
  const auto about =
      dotted({fmt::format("Job {}", job.id), std::string(trim(what)), view["testbed"], view["when"]});
  view.update(
      {{"about", about},
       {"unfinished", !db::is_finished(job.state)},
       {"is_queued", job.state == db::JobState::queued},
       {"progress", findings_in(recorded.record.result).findings.empty() ? progress_view(job) : View()},
       {"command_heading", command_heading(job)},
       {"command", job.command}});
  return render("job", view, {source.medium, job_address(job.id), view["answer"]});
}

}  // namespace culprit::web

#include "report/job_list.hpp"

#include <fmt/core.h>

#include "base/duration.hpp"
#include "base/text.hpp"

namespace culprit::report {
namespace {

constexpr std::string_view job_row_format = "{:>5}  {:8} {:12} {:17} {}";
constexpr std::size_t summary_indent = 7;

// "2026-03-14 02:00".
std::string to_the_minute(const std::string& time) { return time.substr(0, 10) + " " + time.substr(11, 5); }

}  // namespace

void draw(Page& page, const JobList& list) {
  if (list.jobs.empty()) return page.line("There are no jobs.");
  page.line(fmt::format(job_row_format, "job", "kind", "state", "created (UTC)", "time"), Tone::faint);
  for (const auto& job : list.jobs) {
    page.line(fmt::format(job_row_format, job.id, job.kind, job.state, to_the_minute(job.created),
                          job.started ? format_duration(Seconds(job.seconds)) : "-"));
    page.line(
        shorten(printable(job.summary.empty() ? job.command : job.summary), page_width - summary_indent),
        Tone::faint, summary_indent);
  }
}

void draw(Page& page, const QueuedJob& queued) {
  page.line(fmt::format("Queued job {}{}", queued.job,
                        queued.ahead > 0 ? ", behind " + count_of(queued.ahead, "other") : ""),
            Tone::strong);
  if (!queued.daemon_running)
    page.line("It waits for `culprit daemon`, which is not running on this state folder.", Tone::doubtful, 2);
  page.line(
      fmt::format("Follow it with `culprit jobs`, and read the answer with `culprit show {}`.", queued.job),
      Tone::faint, 2);
}

}  // namespace culprit::report

#include "jobs/daemon/job_list.hpp"

#include <charconv>

#include <fmt/chrono.h>

#include "base/text.hpp"
#include "jobs/daemon/queue.hpp"
#include "jobs/job.hpp"
#include "report/events.hpp"
#include "report/job_result.hpp"

namespace culprit::jobs {
namespace {

std::string time_text(db::Time time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

std::string progress_of(const db::Job& job) {
  if (job.progress.empty()) return "";
  const auto search = report::from_json<report::SearchState>(job.progress);
  if (search.suspects == 0) return "";
  return fmt::format("{} left of {}", count_of(search.suspects, "suspect"),
                     count_of(search.commits, "commit"));
}

db::Job find(const db::Database& database, const std::string& text) {
  db::Id id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  if (auto job = db::find_job(database, id); job && std::to_string(id) == text) return *job;
  throw Error(fmt::format("there is no job \"{}\"", text), "`culprit jobs` lists them, each with its number");
}

}  // namespace

std::string summary_of(const std::string& kind, const std::string& result_json) {
  return report::answer_of(report::read_result(kind, result_json));
}

report::JobSummary summarise(const db::Job& job, const std::filesystem::path& state) {
  report::JobSummary summary{job.id, job.kind, std::string(db::name_of(job.state)), job.command,
                             time_text(job.created)};
  if (job.started) summary.started = time_text(*job.started);
  if (job.finished) summary.finished = time_text(*job.finished);
  summary.seconds = job.seconds;
  const bool running = job.state == db::JobState::running;
  if (running && !is_held(job_lock_file(state, job.key))) summary.state = "died";
  summary.summary = running || job.result.empty() ? progress_of(job) : summary_of(job.kind, job.result);
  return summary;
}

report::JobList list_jobs(const db::Database& database, const std::filesystem::path& state,
                          const db::JobFilter& filter) {
  report::JobList list;
  for (const auto& job : db::list_jobs(database, filter)) list.jobs.push_back(summarise(job, state));
  return list;
}

report::JobList cancel_jobs(db::Database& database, const std::filesystem::path& state,
                            const std::vector<std::string>& ids) {
  report::JobList cancelled;
  database.atomically([&] {
    for (const auto& id : ids) {
      const auto job = find(database, id);
      if (job.state != db::JobState::cancelled &&
          !db::set_job_state(database, job.id, db::JobState::cancelled))
        throw Error(fmt::format("job {} has finished already", id),
                    "`culprit show " + id + "` has its answer");
      cancelled.jobs.push_back(summarise(find(database, id), state));
    }
  });
  return cancelled;
}

}  // namespace culprit::jobs

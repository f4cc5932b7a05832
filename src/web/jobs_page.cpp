#include "web/addresses.hpp"
#include "web/pages.hpp"
#include "web/views.hpp"

namespace culprit::web {

std::string jobs_page(const Source& source) {
  constexpr int most_jobs = 200;
  const auto jobs = db::list_jobs(source.database, {.limit = most_jobs});
  const View view{{"has_jobs", !jobs.empty()},
                  {"is_cut", std::ssize(jobs) == most_jobs},
                  {"jobs", each(jobs, [&](const auto& job) { return job_summary(source, job); })}};
  return render("jobs", view, {source.medium, jobs_address, "Jobs"});
}

}  // namespace culprit::web

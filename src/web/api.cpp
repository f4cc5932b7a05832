#include "web/api.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "db/jobs.hpp"
#include "jobs/daemon/job_list.hpp"
#include "jobs/history.hpp"
#include "jobs/job_record.hpp"
#include "jobs/nightly/alerts.hpp"
#include "jobs/workspace.hpp"
#include "report/json.hpp"
#include "report/words.hpp"
#include "web/addresses.hpp"

namespace culprit::web {
namespace {

void allow_only(const Parameters& parameters, const std::vector<std::string>& known) {
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(known, name) > 0) continue;
    throw Error(fmt::format("unknown parameter \"{}\"", name),
                known.empty() ? "this address takes none"
                              : "this address takes " + report::listing(known, known.size()));
  }
}

// There is no "range": resolving a revision may fetch.
jobs::HistoryFilter filter_of(const Parameters& parameters) {
  allow_only(parameters, {"case", "metric", "workload", "testbed", "since", "until"});
  jobs::HistoryFilter filter;
  for (const auto& [name, value] : parameters) {
    if (name == "case") filter.cases.push_back(value);
    if (name == "metric") filter.metrics.push_back(value);
    if (name == "workload") filter.workloads.push_back(value);
    if (name == "testbed") filter.testbeds.push_back(value);
    if (name == "since") filter.since = jobs::read_date(value, jobs::Bound::since);
    if (name == "until") filter.until = jobs::read_date(value, jobs::Bound::until);
  }
  return filter;
}

}  // namespace

std::optional<std::string> api_answer(const config::Config& config, const std::string& address,
                                      const Parameters& parameters) {
  const auto database = db::Database::open_read_only(jobs::database_file(config));
  if (address == "history") {
    std::string json;
    report::write_json(jobs::history(database, config, filter_of(parameters)),
                       [&](std::string_view part) { json += part; });
    return json;
  }
  if (address == "changes") return report::to_json(jobs::changes(database, config, filter_of(parameters)));
  allow_only(parameters, {});
  if (address == "alerts") return report::to_json(jobs::list_alerts(database));
  if (address == "jobs") return report::to_json(jobs::list_jobs(database, config::state_folder(config)));
  const auto job = job_at(address + ".html");
  if (!job || !db::find_job(database, *job)) return std::nullopt;
  return report::to_json(jobs::job_record(database, std::to_string(*job)));
}

}  // namespace culprit::web

#include "jobs/nightly/watch.hpp"

#include "db/values.hpp"
#include "notify/outbox.hpp"
#include "report/json_codec.hpp"

namespace culprit::jobs {
namespace {

std::string watch_name(const std::string& branch) { return "nightly/" + branch; }

}  // namespace

Watch load_watch(const db::Database& database, const std::string& branch) {
  Watch watch{branch};
  if (const auto stored = db::find_value(database, watch_name(branch)))
    report::decode(report::Json::parse(*stored), watch);
  return watch;
}

void store_watch(Workspace& workspace, Watch& watch, const std::vector<report::Notice>& notices) {
  workspace.database.atomically([&] {
    for (const auto& notice : notices) {
      notify::enqueue(workspace.database, workspace.config, notice);
      watch.unprinted.notices.push_back(notice);
    }
    db::set_value(workspace.database, watch_name(watch.branch), report::dump(report::encode(watch)));
  });
}

}  // namespace culprit::jobs

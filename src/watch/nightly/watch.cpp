#include "watch/nightly/watch.hpp"

#include "db/values.hpp"
#include "notify/outbox.hpp"
#include "wording/json_codec.hpp"

namespace culprit::watch {
namespace {

std::string watch_name(const std::string& branch) { return "nightly/" + branch; }

}  // namespace

Watch load_watch(const db::Database& database, const std::string& branch) {
  Watch watch{branch};
  if (const auto stored = db::find_value(database, watch_name(branch))) decode(Json::parse(*stored), watch);
  return watch;
}

void store_watch(engine::Workspace& workspace, Watch& watch, const std::vector<Notice>& notices) {
  workspace.database.atomically([&] {
    for (const auto& notice : notices) {
      notify::enqueue(workspace.database, workspace.config, notice);
      watch.unprinted.notices.push_back(notice);
    }
    db::set_value(workspace.database, watch_name(watch.branch), dump(encode(watch)));
  });
}

}  // namespace culprit::watch

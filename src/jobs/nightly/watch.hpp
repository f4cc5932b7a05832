#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "jobs/nightly/anchors.hpp"
#include "jobs/nightly/levels.hpp"
#include "jobs/nightly/surroundings.hpp"
#include "report/nightly.hpp"

namespace culprit::jobs {

// All that one night on a branch leaves to the next. It changes in one transaction with the alerts and
// their notices, which is why nothing is told twice or never.
struct Watch {
  std::string branch;
  long nights = 0;
  std::string last;  // the newest head whose changes are all entered; empty before the first night
  Levels levels;     // of that head, and the machine on which it had them
  Surroundings surroundings;
  Anchors anchors;
  std::vector<std::string> heads;       // of the latest nights, oldest first, up to `last`
  std::vector<std::string> lost_heads;  // those that step_back() took off, newest first, until one is entered

  // The night that is not finished, with all that it has found. It keeps its head when new commits arrive.
  std::optional<report::NightlyResult> tonight;
  bool head_entered = false;  // only its anchors are left
  db::Id job = 0;             // the latest night's
  // The findings, alerts and notices that no `culprit nightly` has printed yet.
  report::NightlyResult unprinted;

  bool head_broken = false;  // this, and the next, have been told
  std::vector<std::string> broken_workloads;
  long failed_nights = 0;  // in a row
  long short_nights = 0;   // that the budget ended, in a row

  void end_night() {
    tonight.reset();
    head_entered = false;
  }

  static void fields(auto& self, auto&& field) {
    field("nights", self.nights);
    field("last", self.last);
    field("levels", self.levels);
    field("surroundings", self.surroundings);
    field("anchors", self.anchors);
    field("heads", self.heads);
    field("lost_heads", self.lost_heads);
    field("tonight", self.tonight);
    field("head_entered", self.head_entered);
    field("job", self.job);
    field("unprinted", self.unprinted);
    field("head_broken", self.head_broken);
    field("broken_workloads", self.broken_workloads);
    field("failed_nights", self.failed_nights);
    field("short_nights", self.short_nights);
  }
};

[[nodiscard]] Watch load_watch(const db::Database& database, const std::string& branch);

// Stores the watch, and puts its new notices in the outbox.
void store_watch(Workspace& workspace, Watch& watch, const std::vector<report::Notice>& notices = {});

}  // namespace culprit::jobs

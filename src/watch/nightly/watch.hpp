#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/database.hpp"
#include "model/alerts.hpp"
#include "model/fields.hpp"
#include "watch/nightly/anchors.hpp"
#include "watch/nightly/levels.hpp"
#include "watch/nightly/surroundings.hpp"

namespace culprit::watch {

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
  std::optional<NightlyResult> tonight;
  bool head_entered = false;  // only its anchors are left
  db::Id job = 0;             // the latest night's
  // The findings, alerts and notices that no `culprit nightly` has printed yet.
  NightlyResult unprinted;

  bool head_broken = false;  // this, and the next, have been told
  std::vector<std::string> broken_workloads;
  long failed_nights = 0;  // in a row
  long short_nights = 0;   // that the budget ended, in a row

  void end_night() {
    tonight.reset();
    head_entered = false;
  }

  CULPRIT_FIELDS(nights, last, levels, surroundings, anchors, heads, lost_heads, tonight, head_entered, job,
                 unprinted, head_broken, broken_workloads, failed_nights, short_nights)
};

[[nodiscard]] Watch load_watch(const db::Database& database, const std::string& branch);

// Stores the watch, and puts its new notices in the outbox.
void store_watch(engine::Workspace& workspace, Watch& watch, const std::vector<Notice>& notices = {});

}  // namespace culprit::watch

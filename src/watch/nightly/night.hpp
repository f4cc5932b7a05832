#pragma once

#include <string>
#include <vector>

#include "engine/job.hpp"
#include "model/watch.hpp"
#include "watch/nightly/alert_book.hpp"

namespace culprit::watch {

// Stores the watch, and puts its new notices in the outbox.
void store_watch(engine::Workspace& workspace, Watch& watch, const std::vector<Notice>& notices = {});

// One job that takes a branch's watch from its last head to tonight's, in steps that are each stored whole:
// the head against the last one, then against each anchor. A step that the budget or a crash cut short is
// taken again from the journal.
class Night {
 public:
  // Takes up `watch.tonight`.
  Night(engine::Workspace& workspace, Watch& watch);

  // Ends the watch's night, unless the budget runs out. Throws for a broken head, once that is told.
  void run();

  // Also of a night that threw.
  [[nodiscard]] NightlyResult result() const;

 private:
  // What one step has to store.
  struct News {
    std::vector<Move> moves;
    std::vector<AlertBook::Entry> alerts;
    std::vector<Notice> notices;  // besides those of the alerts
    Caveats caveats;              // of the search
  };

  // Each of these returns false if the budget ended it.
  [[nodiscard]] bool follow_head();
  [[nodiscard]] bool measure_head(News& news);
  [[nodiscard]] bool check_anchor(const Anchor& anchor);
  [[nodiscard]] bool trace(News& news, const std::string& stage, const std::string& from,
                           const Changes& changes);
  [[nodiscard]] bool compare_repaired(AlertBook& book, const std::string& stage, std::vector<Move>& moves);

  [[nodiscard]] bool still_times_out();
  void tell_culprits(const std::vector<Move>& moves, const std::vector<TrackedAlert>& standing);
  void note_broken_workloads(News& news, const std::vector<Step>& steps);
  void note_doubt(News& news);
  void store(News news);
  [[noreturn]] void give_up(const Error& error);

  engine::Workspace& workspace_;
  Watch& watch_;
  NightlyResult result_;
  const std::string base_;  // empty on the first night
  const std::string head_;
  engine::Job job_;
};

}  // namespace culprit::watch

#pragma once

#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/nightly/alert_book.hpp"
#include "jobs/nightly/watch.hpp"

namespace culprit::jobs {

// One job that takes a branch's watch from its last head to tonight's, in steps that are each stored whole:
// the head against the last one, then against each anchor. A step that the budget or a crash cut short is
// taken again from the journal.
class Night {
 public:
  // Takes up `watch.tonight`.
  Night(Workspace& workspace, Watch& watch);

  // Ends the watch's night, unless the budget runs out. Throws for a broken head, once that is told.
  void run();

  // Also of a night that threw.
  [[nodiscard]] report::NightlyResult result() const;

 private:
  // What one step has to store.
  struct News {
    std::vector<report::Move> moves;
    std::vector<AlertBook::Entry> alerts;
    std::vector<report::Notice> notices;  // besides those of the alerts
    std::vector<std::string> caveats;     // of the search
  };

  // Each of these returns false if the budget ended it.
  [[nodiscard]] bool follow_head();
  [[nodiscard]] bool measure_head(News& news);
  [[nodiscard]] bool check_anchor(const Anchor& anchor);
  [[nodiscard]] bool trace(News& news, const std::string& stage, const std::string& from,
                           const Changes& changes);
  [[nodiscard]] bool compare_repaired(AlertBook& book, const std::string& stage,
                                      std::vector<report::Move>& moves);

  [[nodiscard]] bool still_times_out();
  void tell_culprits(const std::vector<report::Move>& moves, const std::vector<TrackedAlert>& standing);
  void note_broken_workloads(News& news, const std::vector<db::Step>& steps);
  void store(News news);
  [[noreturn]] void give_up(const Error& error);

  Workspace& workspace_;
  Watch& watch_;
  report::NightlyResult result_;
  const std::string base_;  // empty on the first night
  const std::string head_;
  Job job_;
};

}  // namespace culprit::jobs

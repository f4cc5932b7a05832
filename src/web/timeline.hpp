// A series' points, and what is known to have happened along them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "db/history.hpp"
#include "model/results.hpp"
#include "web/source.hpp"

namespace culprit::web {

struct Mark {
  // A job confirmed a finding. A step is only seen in the stored timings.
  enum class Kind { finding, step, environment };

  Kind kind = Kind::step;
  std::size_t point = 0;  // the first at the new level
  Verdict verdict = Verdict::same;
  std::optional<double> ratio;
  std::string note;
  std::optional<db::Id> job;
  long suspects = 1;            // of a finding; the point is the last one's
  bool direction_known = true;  // if not, the verdict supposes that lower is better
};

struct Timeline {
  std::vector<db::Point> points;  // oldest first
  std::vector<Mark> marks;        // by point
  long trials = 0;                // points that are left out: they only tried another toolchain
};

// Reads the history as it stood when this was made.
class Timelines {
 public:
  explicit Timelines(const Source& source);

  [[nodiscard]] const std::vector<db::Series>& series() const { return series_; }
  [[nodiscard]] const std::vector<db::Commit>& commits() const { return history_.commits(); }
  [[nodiscard]] const db::Commit& commit_of(const db::Point& point) const { return commits()[point.commit]; }
  [[nodiscard]] const db::Setup& setup_of(const db::Point& point) const {
    return history_.setups()[point.setup];
  }

  // Whether a change in it counts, by its format and the config.
  [[nodiscard]] bool decides(const db::Series& series) const;

  // Of its newest points alone, if there are more. Its steps are found among them all.
  [[nodiscard]] Timeline read(const db::Series& series, std::size_t newest = SIZE_MAX);

 private:
  struct Blame {
    db::Id job = 0;
    std::vector<std::string> suspects;
    CaseChange change;
  };
  using CaseKey = std::tuple<std::string, std::string, std::string, std::string>;

  void leave_out_trials(Timeline& timeline) const;
  void add_findings(const db::Series& series, Timeline& timeline) const;
  void add_steps(const db::Series& series, Timeline& timeline) const;
  void add_environment_changes(Timeline& timeline) const;

  const config::Config& config_;
  std::vector<db::Series> series_;
  std::size_t deciding_ = 0;
  db::History history_;
  std::multimap<CaseKey, Blame> blames_;  // by testbed, workload, case and metric; the newest job's first
};

// The style sheet's class for it.
[[nodiscard]] std::string_view tone_of(const Mark& mark);

// "+18.4% slower", "-5.0% worse" for what is not a time, or "-5.0% fell" if nobody knows which way is better.
[[nodiscard]] std::string change_text(const Mark& mark, const db::Series& series);

}  // namespace culprit::web

// Stored series, and the steps in them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/caveat.hpp"
#include "model/fields.hpp"

namespace culprit {

// One of these serves all the series of a result.
struct HistoryCommit {
  std::size_t position = 0;  // grows along history
  std::string hash;
  std::optional<std::string> date;  // 2026-03-14T09:30:00Z
  std::string subject;
};

// A commit's runs. A commit that was measured under two setups has two points.
struct HistoryPoint {
  std::shared_ptr<const HistoryCommit> commit;
  double value = 0;  // the median of the runs' medians
  double low = 0;    // the lowest and the highest run
  double high = 0;
  int runs = 0;
  std::string setup_change;  // since the point before, such as "driver 550 to 580": a break in the series

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit->hash);
    field("value", self.value);
    field("low", self.low);
    field("high", self.high);
    field("runs", self.runs);
    field("date", self.commit->date);
    if (!self.setup_change.empty()) field("break", self.setup_change);
  }
};

struct SeriesName {
  std::string name;
  std::string metric;
  std::string unit;
  std::string better;  // "lower" or "higher"
  std::string workload;
  std::string testbed;

  CULPRIT_FIELDS(("case", name), metric, unit, better, workload, testbed)
};

struct HistorySeries : SeriesName {
  bool decides = true;
  std::vector<HistoryPoint> points;  // oldest first, and never empty

  static void fields(auto& self, auto&& field) {
    SeriesName::fields(self, field);
    field("decides", self.decides);
    field("points", self.points);
  }
};

struct HistoryResult {
  std::vector<HistorySeries> series;  // one case's testbeds are neighbours

  static void fields(auto& self, auto&& field) { field("series", self.series); }
};

struct HistoryChange : SeriesName {
  std::shared_ptr<const HistoryCommit> commit;    // the first at the new level
  std::shared_ptr<const HistoryCommit> previous;  // the last that was measured at the old one
  double before = 0;
  double after = 0;
  std::optional<double> ratio;  // empty for a rise from zero
  Direction direction = Direction::regression;
  std::string command;          // the bisect that checks it
  bool direction_known = true;  // if not, `direction` supposes that lower is better

  static void fields(auto& self, auto&& field) {
    field("commit", self.commit->hash);
    SeriesName::fields(self, field);
    field("ratio", self.ratio);
    field("before", self.before);
    field("after", self.after);
    field("direction", self.direction);
    field("previous", self.previous->hash);
    field("date", self.commit->date);
    field("command", self.command);
    field("direction_known", self.direction_known);
  }
};

struct ChangesResult {
  std::vector<HistoryChange> changes;  // oldest first
  long series = 0;                     // how many were searched
  Caveats caveats;

  CULPRIT_FIELDS(changes, ("series_searched", series), caveats)
};

}  // namespace culprit
